//! `nettention schema`, and the sources of a database.

use std::path::{Path, PathBuf};

use nettention::{DatabaseOptions, open_database};
use nettention_database::{Database, Values};
use serde_json::json;

use crate::support::{Folder, fixture};

/// A small shop, with a name that needs quotes in SQL.
pub const SHOP: [(&str, &str); 3] = [
    (
        "customers",
        "id,town,joined,member\n1,Leeds,2024-01-05,True\n2,York,2024-01-17,False\n9007199254740993,,2024-02-01,True\n",
    ),
    (
        "orders",
        "order_id,customer_id,placed,total\n10,2,2024-03-01 09:30:00,12.5\n11,2,2024-03-20 18:00:00,1.125\n\
         12,,2024-04-02 00:00:00,\n13,9007199254740993,2024-04-15 12:00:00,1200\n",
    ),
    ("order lines", "order_id,line_no,it's\n10,1,a\n10,2,b\n11,1,\n12,1,a\n13,1,c\n13,2,a\n"),
];

pub fn shop() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("shop")).unwrap();
    SHOP.iter().for_each(|(name, text)| folder.write(&format!("shop/{name}.csv"), text));
    folder
}

/// The shop as SQL that declares no key.
pub fn shop_as_sql() -> String {
    let mut sql = String::from(
        r#"create table customers (id bigint, town text, joined date, member boolean);
        create table orders (order_id integer, customer_id bigint, placed timestamp, total numeric(9, 3));
        create table "order lines" (order_id integer, line_no integer, "it's" text);"#,
    );
    for (name, text) in SHOP {
        let value = |cell: &str| if cell.is_empty() { "null".into() } else { format!("'{cell}'") };
        for line in text.lines().skip(1) {
            sql += &format!(
                "insert into \"{name}\" values ({});",
                Vec::from_iter(line.split(',').map(value)).join(", ")
            );
        }
    }
    sql
}

/// All that a model could learn from.
pub fn content(data: impl AsRef<Path>) -> String {
    let database: Database = open_database(data, &DatabaseOptions::default()).unwrap().database;
    let mut text = String::new();
    for rows in database.tables() {
        let ids = Vec::from_iter((0..rows.rows()).map(|row| rows.id(row)));
        text += &format!("{} {ids:?} {:?} {:?}\n", rows.name(), rows.times(), rows.references());
        for (_, name, values) in rows.attributes() {
            text += &match values {
                Values::Categories(texts) => {
                    format!("{name} {:?}\n", Vec::from_iter((0..rows.rows()).map(|row| texts.get(row))))
                }
                numbers => format!("{name} {numbers:?}\n"),
            };
        }
    }
    text
}

fn sqlite(folder: &Folder, sql: &str) -> PathBuf {
    rusqlite::Connection::open(folder.path("shop.db")).unwrap().execute_batch(sql).unwrap();
    folder.path("shop.db")
}

#[test]
fn a_folder_s_schema_is_drawn_and_printed_as_json() {
    let folder = shop();
    folder.write("shop/README.txt", "Our shop.");
    folder.write("shop/notes.txt", "Ask before you change these.\nThey are exported nightly.\n");
    let printed = folder.ok("schema shop");
    assert!(printed.out.starts_with("order lines ───> orders ───> customers\n"), "{}", printed.out);
    assert!(
        printed.err.contains("3 tables, 13 rows, 2 references") && printed.err.contains("notes.txt"),
        "{}",
        printed.err
    );
    let tables = &folder.json("schema shop --json")["tables"];
    let roles = |name: &str| ["key", "time", "references"].map(|role| tables[name][role].clone());
    assert_eq!(roles("orders"), [json!("order_id"), json!("placed"), json!({"customer_id": "customers"})]);
    assert_eq!(roles("order lines"), [json!("order_id+line_no"), json!(null), json!({"order_id": "orders"})]);
    folder.refuses(
        "schema shop --time orders.day",
        1,
        "its columns are order_id, customer_id, placed, total",
    );
    folder.refuses("schema shop --out shop/orders.csv", 1, "ends in .toml");
    folder.refuses("schema nowhere", 1, "nowhere");
}

#[test]
fn sqlite_gives_what_the_files_do_and_stays_as_it_was() {
    let folder = shop();
    let file = sqlite(&folder, &shop_as_sql());
    let before = folder.bytes("shop.db");
    assert_eq!(content(file), content(folder.path("shop")));
    assert_eq!(
        (folder.bytes("shop.db"), folder.new_files()),
        (before.clone(), vec!["shop".into(), "shop.db".into()])
    );
    folder.write("cut.db", &before[..before.len() / 2]);
    folder.refuses("schema cut.db", 1, "cut.db: SQLite cannot read it");
}

#[test]
fn the_keys_that_sqlite_declares_are_believed() {
    let folder = Folder::new();
    sqlite(
        &folder,
        r#"create table "a""; drop table b; --" (x integer, y integer, primary key (y, x));
        create table b (p integer, q integer, picture blob, foreign key (P, Q) references "a""; drop table b; --");
        create view c as select 1;
        insert into "a""; drop table b; --" values (1, 2); insert into b values (2, 1, zeroblob(99));"#,
    );
    let (tables, odd) = (&folder.json("schema shop.db --json")["tables"], "a\"; drop table b; --");
    assert_eq!((&tables[odd]["key"], &tables["b"]["references"]), (&json!("y+x"), &json!({"p+q": odd})));
    assert_eq!(tables["b"]["facts"]["references"][0]["dangling"], 0);
}

#[test]
fn files_as_a_spreadsheet_saves_them_give_the_same() {
    let (clean, saved) = (shop(), shop());
    saved.write("shop/customers.csv", "\u{feff}Customers\r\n\r\nid;town;joined;member\r\n1;Leeds;05/01/2024;True\r\n2;York ;17/01/2024;False\r\n9007199254740993;;01/02/2024;True\r\n");
    saved.write(
        "shop/orders.csv",
        "order_id;customer_id;placed;total\n;;;EUR\n10;2;01.03.2024 09:30;12,5\n11;2;20.03.2024 18:00;1,125\n\
         12;NA;02.04.2024 00:00;\n13;9007199254740993;15.04.2024 12:00;1.200\nTotal;;;1.213,625\n",
    );
    assert_eq!(content(saved.path("shop")), content(clean.path("shop")));
}

#[test]
fn a_written_schema_is_data_and_can_be_corrected_and_moved() {
    let folder = shop();
    folder.ok("schema shop --ignore town --out shop/schema.toml");
    std::fs::rename(folder.path("shop"), folder.path("moved")).unwrap();
    let written = folder.text("moved/schema.toml");
    folder.write("moved/schema.toml", written.replace("time = \"placed\"\n", ""));
    let tables = &folder.json("schema moved/schema.toml --json")["tables"];
    assert_eq!(
        (&tables["orders"]["time"], &tables["customers"]["facts"]["ignored"]),
        (&json!(null), &json!(["town"]))
    );
    for (old, new, cause) in [
        ("version = 1", "version = 2", "has version 2"),
        ("time = \"placed\"", "tine = \"placed\"", "unknown field `tine`"),
        ("\"placed\"", "\"day\"", "the column \"orders.day\""),
    ] {
        folder.write("moved/schema.toml", written.replace(old, new));
        folder.refuses("schema moved/schema.toml", 1, cause);
    }
}

#[test]
fn a_schema_of_version_1_still_opens() {
    let folder = shop();
    std::fs::copy(fixture("schema-1.toml"), folder.path("schema.toml")).unwrap();
    assert_eq!(content(folder.path("schema.toml")), content(folder.path("shop")));
}

#[test]
fn no_message_shows_a_password() {
    let (folder, closed) =
        (Folder::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    folder.write("bad.toml", format!("version = 1\ndata = postgres://ann:hunter2@{closed}/shop\n"));
    for (arguments, status) in [
        (format!("schema postgres://ann:hunter2@{closed}/shop"), 1),
        (format!("schema postgresql://{closed}/shop?password=a&hunter2=b"), 1),
        (format!("schema postgres://ann:a/b@hunter2@{closed}/shop?sslmode=odd"), 1),
        (format!("schema mysql://ann:hunter2@{closed}/shop"), 1),
        (format!("schema shop postgres://ann:hunter2@{closed}/shop"), 2),
        (format!("inspect postgres://ann:hunter2@{closed}/shop"), 1),
        (format!("similar postgres://ann:hunter2@{closed}/shop ann"), 1),
        ("schema bad.toml".into(), 1),
    ] {
        let printed = folder.run(&arguments, status);
        assert!(
            printed.err.contains("error") && !printed.err.contains("hunter2"),
            "{arguments}: {}",
            printed.err
        );
    }
}
