//! One guess at a time.

use nettention_events::InputError;
use nettention_events::notes::Wording;

use crate::made::{assert_found, assert_outline, infer};

#[test]
fn small_numbers_that_merely_overlap_are_no_reference() {
    assert_found(
        "customers 100 id=# age=18..90 orders=0..60 num_orders=0..60 status_id=1..4 member=0..1
         orders 400 id=# customer_id=1..100 quantity=1..99 seller_id=1..20 sort_order=1..9 target=0..1",
        "customers #id
         orders #id customer_id>customers seller_id>(seller_id)",
    );
}

#[test]
fn rare_numbers_are_a_reference_under_any_name() {
    assert_found(
        "firms 60 id=#*1009\n deals 300 counterparty_id=1..60*1009",
        "firms #id\n deals counterparty_id>firms",
    );
}

#[test]
fn ids_in_one_flat_table() {
    assert_found(
        "sales 900 Row~ID=# Order~No=#/3+500 Signup~Date=#/9%50:day Ship~Date=#/3+103:day Order~Date=#/3+100:day \
           CustomerID=#/9%50+17000 Customer~Name=#/9%50:Buyer_ StockCode=1..80:A Postal~Code=1..70+10000 Quantity=1..80",
        "sales #Row~ID @Order~Date Order~No>(Order~No) CustomerID>(CustomerID) StockCode>(StockCode)",
    );
}

#[test]
fn two_columns_of_one_kind_of_id() {
    for (first, second, kind) in [
        ("source", "target", "source_or_target"),
        ("from_account", "to_account", "from_account_or_to_account"),
        ("user_id", "friend_id", "user_id"),
    ] {
        assert_found(
            &format!("ties 400 {first}=1..60 {second}=1..60"),
            &format!("ties {first}>({kind}) {second}>({kind})"),
        );
    }
    assert_found("plays 400 user_id=1..60 song_id=1..60", "plays user_id>(user_id) song_id>(song_id)");
    assert_found(
        "deals 400 buyer_id=1..60:u seller_id=1..60:u",
        "deals buyer_id>(buyer_id) seller_id>(buyer_id)",
    );
    assert_found(
        "nodes 60 id=# size=1..60\n edges 400 src=1..60 dst=1..60",
        "nodes #id\n edges src>nodes dst>nodes",
    );
}

#[test]
fn a_table_that_holds_under_half_of_the_ids_describes_some_of_them() {
    assert_found(
        "members 20 customer_id=# tier=gold|plain\n visits 400 customer_id=1..100",
        "members #customer_id customer_id>(customer_id)\n visits customer_id>(customer_id)",
    );
}

#[test]
fn times_in_every_spelling() {
    let cases = [
        ("when=1..90:compact", "when", "2020-01-02"),
        ("ts=1..1:unix paid=1..9", "ts", "2020-01-02"),
        ("year=1990..2020", "year", "1990"),
        ("order_date=43832..43840", "order_date", "2020-01-02"),
        ("step=1..50", "step", "1"),
        ("year=2021..2021 month=#%12 day=#%7", "year+month+day", "2021-01-01"),
    ];
    for (columns, time, first) in cases {
        let found = infer(&format!("log 900 user_id=1..30 {columns}"), |_| ()).unwrap();
        let facts = found.diagram.tables[0].time.as_ref().unwrap();
        assert_eq!((facts.column.as_deref(), facts.first.split('T').next()), (Some(time), Some(first)));
    }
}

#[test]
fn dates_that_are_no_events_are_values() {
    assert_found(
        "people 50 id=# dob=1..900:day last_login=1..900:day churn_date=1..900:day?
         shows 20 id=# premiere=#+400:day
         tickets 300 id=# person_id=1..50 show_id=1..20 bought=1..300:day
         bills 300 ticket_id=# due_date=300..400:day lead_time=1..9",
        "people #id
         shows #id
         tickets #id @bought person_id>people show_id>shows
         bills #ticket_id ticket_id>tickets",
    );
}

#[test]
fn a_real_ambiguity_is_refused_with_its_choices() {
    let tables = "users 50 id=#\n members 50 id=#\n notes 300 author_id=1..50";
    let message = InputError::from(infer(tables, |_| ()).unwrap_err()).worded(Wording::CommandLine);
    for choice in ["users", "members", "none"] {
        assert!(message.contains(&format!("--refer 'notes.author_id={choice}'")), "{message}");
    }
    let settled = infer(tables, |told| told.refer = vec!["notes.author_id=members".into()]).unwrap();
    assert_outline(&settled.database, "users #id\n members #id\n notes author_id>members");
}

#[test]
fn dangling_references_and_repeated_keys_are_counted_and_named() {
    let found = infer("customers 42 id=#%40\n orders 100 customer_id=#%50", |_| ()).unwrap();
    let notes = Vec::from_iter(found.notes.iter().map(|note| note.message.to_string()));
    assert!(notes[0].starts_with(r#"customers.id repeats in 2 rows, as with "1", "2""#), "{notes:?}");
    assert_eq!(
        notes[1],
        r#"orders.customer_id has an id that customers lacks in 20 rows, such as "41", "42", "43""#
    );
}

#[test]
fn a_loop_of_references_ends() {
    let tables = "teams 10 id=# captain_player_id=#*3\n players 30 id=# team_id=1..10\n games 90 team_id=1..10 date=1..90:day";
    let drawn = infer(tables, |_| ()).unwrap().diagram.to_string();
    assert!(drawn.starts_with("games ───> teams ───> players ───> teams\n\n"), "{drawn}");
}

#[test]
fn the_row_numbers_of_an_export_are_left_out() {
    let found =
        infer("sales 90 Unnamed:~0=# user_id=1..9 amount=1..9:real __index_level_0__=#*2", |_| ()).unwrap();
    assert_eq!(found.diagram.tables[0].values, ["amount"]);
}

#[test]
fn input_past_the_limits_is_refused() {
    let many = Vec::from_iter((0..1_001).map(|table| format!("t{table} 1 id=#"))).join("\n");
    assert_eq!(infer(&many, |_| ()).unwrap_err().to_string(), "1,001 tables are past the limit of 1,000");
}

#[test]
fn odd_tables_never_panic() {
    let recipes = ["#", "", "1..2", "#%2:day", "1..3:a?", "0..0", "1..2:real", "#*900000000000000", "é|ü"];
    let names = [
        "id", "t0_id", "t1_id", "date", "year", "month", "from", "to", "by", "客户ID", "?", "line_no", "t0",
        "via",
    ];
    for seed in 0..300_usize {
        let draw = |step: usize| (seed * 131 + step).wrapping_mul(0x9e37_79b9).rotate_right(13) % 997;
        let table = |at: usize| {
            let column = |own: usize| {
                format!("{}={}", names[(draw(at) + own * 3) % 14], recipes[draw(at * 9 + own) % 9])
            };
            format!(
                "t{at} {} {}",
                [0, 1, 2, 30][draw(at + 50) % 4],
                Vec::from_iter((0..=draw(at + 70) % 4).map(column)).join(" ")
            )
        };
        let tables = Vec::from_iter((0..=seed % 3).map(table)).join("\n");
        match infer(&tables, |_| ()) {
            Ok(found) => assert!(found.diagram.to_string().contains("t0: "), "{tables}"),
            Err(error) => assert!(error.to_string().contains("equally well"), "{tables}\n{error}"),
        }
    }
}

#[test]
fn a_key_does_not_refer_to_another_that_happens_to_have_its_numbers() {
    assert_found(
        "orders 90 order_id=#*41\n payments 90 payment_id=#*41 order_id=#*41",
        "orders #order_id\n payments #payment_id order_id>orders",
    );
}
