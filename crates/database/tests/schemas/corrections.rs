//! What is declared, saved or told replaces the guesses.

use nettention_database::{Corrections, Database, DeclaredReference};

use crate::made::{assert_outline, infer, tables};

const SHOP: &str = "customers 30 id=# mail=#:m joined=#:day score=1..9
    orders 90 id=# customer_id=1..30 who=1..30 placed=40..90:day paid.on=50..99:day";

fn words(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}

#[test]
fn every_guess_has_a_correction() {
    let found = infer(SHOP, |told| {
        told.key = words("orders.customer_id+placed");
        told.refer = words("orders.customer_id=none ORDERS.who=Customers");
        told.time = words("customers=none orders.paid.on");
        told.ignore = words("score");
    });
    let database = found.unwrap().database;
    assert_outline(&database, "customers #id\n orders #customer_id+placed @paid.on who>customers");
    assert_eq!(database.tables()[0].schema().ignored, ["score"]);
    assert_eq!(database.column("paid.on").unwrap(), (1, 4));
    assert!(database.column("id").unwrap_err().to_string().ends_with("customers.id or orders.id"));
}

#[test]
fn a_correction_that_names_nothing_lists_what_there_is() {
    let refusal = |change: fn(&mut Corrections)| infer(SHOP, change).unwrap_err().to_string();
    assert!(refusal(|told| told.time = words("orders.day")).contains("its columns are id, customer_id"));
    assert!(refusal(|told| told.ignore = words("order")).contains(r#"the tables are "customers", "orders""#));
    assert!(refusal(|told| told.refer = words("orders.who")).contains("does not say what is referred to"));
}

#[test]
fn declared_keys_are_believed_also_of_another_column() {
    let mut given = tables("people 30 id=# mail=#:m\n notes 90 n=#%9 k=#/9 x=1..3 y=1..2:m");
    given[1].key = words("k n");
    let reference =
        |column: &str, key| DeclaredReference { columns: words(column), table: "People".into(), key };
    given[1].references = vec![reference("x", Vec::new()), reference("y", words("mail"))];
    let database = Database::infer(given, &Corrections::default()).unwrap().database;
    assert_outline(&database, "people #id\n notes #k+n x>people y>people");
    assert!(database.tables()[0].references()[1].parents.iter().all(|&row| row < 2));
}

#[test]
fn an_entity_covers_every_id_of_its_column() {
    let tables = "customers 30 id=#\n orders 400 customer_id=#%35 channel=web|shop";
    let found =
        infer(tables, |told| (told.entities, told.ids) = (words("customer_id"), words("orders.channel")));
    let database = found.unwrap().database;
    assert_outline(
        &database,
        "customers #id id>(customer_id)\n orders customer_id>(customer_id) channel>(channel)",
    );
    assert_eq!(database.named("customer_id").unwrap().rows(), 35);
}

#[test]
fn a_saved_schema_says_what_differs_in_later_tables() {
    let saved = Some(infer(SHOP, |_| ()).unwrap().database.schema());
    let later = "customers 5 id=# joined=#:day score=high|low town=a|b
        orders 2 id=# customer_id=# who=1..30 placed=40..90:day paid.on=50..99:day
        returns 3 id=#";
    let found = infer(later, |told| told.schema.clone_from(&saved)).unwrap();
    assert_outline(&found.database, "customers #id @joined\n orders #id @placed customer_id>customers");
    assert_eq!(
        Vec::from_iter(found.notes.iter().map(|note| note.message.to_string())),
        [
            r#"the schema leaves out "returns""#,
            "the column customers.mail of the saved schema is missing",
            "customers.score held numbers when the schema was saved, and now holds text",
            "the column customers.town is not in the saved schema",
        ]
    );
    let refusal = infer("orders 2 id=# customer_id=#", |told| told.schema = saved).unwrap_err().to_string();
    assert!(refusal.contains(r#"the table "customers", the column "orders.placed""#), "{refusal}");
}

#[test]
fn one_table_s_spelling_decides_for_the_others() {
    let tables = "people 3 id=# born=01/02/1990|03/04/1990\n sales 9 day=25/02/2020|01/03/2020 sum=1.250|2.500 fee=0,5|1,5";
    let database = infer(tables, |_| ()).unwrap().database;
    let values = |table: usize| database.tables()[table].values(1).as_numbers().unwrap().to_vec();
    assert!(
        values(0).iter().all(|&day| ["1990-02-01", "1990-04-03"].contains(&&*database.clock().format(day)))
    );
    assert!(values(1).iter().all(|sum| [1250.0, 2500.0].contains(sum)));
}
