//! The commands on vectors, with a database as their input.

use crate::schema::{SHOP, shop, shop_as_sql};
use crate::support::{PEOPLE, largest_difference};

const QUICK: &str = "--method smoothed --dim 8";

#[test]
fn each_source_gives_the_same_vectors_for_the_rows_of_entity_tables() {
    let folder = shop();
    rusqlite::Connection::open(folder.path("shop.db")).unwrap().execute_batch(&shop_as_sql()).unwrap();
    folder.ok("schema shop --out schema.toml");
    for data in ["shop", "shop.db", "schema.toml"] {
        folder.ok(&format!("embed {data} --ignore customers.member --out {data}.csv {QUICK}"));
        assert_eq!(folder.text(&format!("{data}.csv")), folder.text("shop.csv"), "{data}");
    }
    let vectors = folder.vectors("shop.csv");
    assert!(["customers:9007199254740993", "orders:12"].iter().all(|id| vectors.get(id).is_some()));
    assert_eq!(vectors.ids().len(), 7);
    let near = folder.ok("similar shop.csv orders:10 --graph shop --kind customers --show town --top 1").out;
    assert!(near.contains("customers:2") && near.contains("York"), "{near}");
    folder.refuses("embed shop --out shop/orders.csv", 1, "orders.csv");
}

#[test]
fn flags_correct_the_schema_and_cut_it_off() {
    let folder = shop();
    let counts = |flags: &str| {
        let summary = folder.json(&format!("inspect shop --json --ignore customers.member {flags}"));
        ["nodes", "edges"].map(|key| summary[key].as_u64().unwrap())
    };
    assert_eq!(counts(""), [7, 3]);
    assert_eq!(counts("--at 2024-03-21"), [5, 2]);
    assert_eq!(counts("--refer orders.customer_id=none"), [4, 0]);
    assert_eq!(
        counts(
            "--at 2024-01-10 --time orders=none --time customers=none --time orders.placed --time customers.joined"
        ),
        [1, 0]
    );
    assert!(!folder.ok("inspect shop --json --ignore customers.town").out.contains("town"));
    folder.refuses("inspect shop --time none --at 2024-03-21", 1, "no times");
    folder.refuses("inspect shop --nodes people.csv --key customers.id", 1, "without other files");
}

#[test]
fn a_saved_model_remembers_the_schema_and_says_what_differs() {
    let folder = shop();
    folder.ok(&format!("embed shop --ignore customers.member --out a.csv --model shop.safetensors {QUICK}"));
    let apply = "apply shop --model shop.safetensors --out b.csv";
    folder.write("shop/notes.csv", "customer_id,text\n1,hello\n2,again\n");
    let said = folder.ok(apply).err;
    assert!(said.contains("the schema leaves out \"notes\""), "{said}");
    assert!(largest_difference(&folder.vectors("a.csv"), &folder.vectors("b.csv")) < 1e-6);

    folder.write("shop/customers.csv", SHOP[0].1.replace("town", "city"));
    folder.refuses(apply, 1, "customers.town");
    folder.write("shop/orders.csv", SHOP[1].1.replace("customer_id", "buyer"));
    folder.refuses(apply, 1, "orders.customer_id");
    folder.refuses(
        &format!("apply {PEOPLE} --model shop.safetensors --out b.csv"),
        1,
        "fitted on a database",
    );
    folder.ok(&format!("embed {PEOPLE} --out a.csv --model people.safetensors {QUICK}"));
    folder.refuses(
        "apply shop --key orders.order_id --model people.safetensors --out b.csv",
        1,
        "this is a database",
    );
}

#[test]
fn a_folder_or_a_file_is_a_database_only_if_something_says_so() {
    let folder = shop();
    std::fs::create_dir(folder.path("ties")).unwrap();
    folder.write("ties/follows.csv", "source,target\na,b\nb,c\na,c\n");
    folder.write("ties/blocks.csv", "from,to,weight\na,d,2\na,b,1\nc,d,1\n");
    folder.write("sales.csv", "sales.by,user_id,item_id\nx,1,1\ny,1,2\nx,2,2\n");
    for (input, format) in [
        ("ties", "edge list"),
        ("sales.csv --source user_id --target item_id", "edge list"),
        ("sales.csv --source sales.by --target item_id", "edge list"),
        ("sales.csv --source sales.user_id --target sales.item_id", "database"),
    ] {
        assert_eq!(folder.json(&format!("inspect {input} --json"))["format"], format, "{input}");
    }
}
