//! A real PostgreSQL, which `.ci/postgres` starts: `.ci/postgres cargo test --test cli postgres -- --ignored`.

use postgres::{Client, NoTls};
use serde_json::json;

use crate::schema::{content, shop, shop_as_sql};
use crate::support::Folder;

/// A database of its own for one test.
struct Server {
    admin: Client,
    /// With the administrator's password.
    address: String,
}

impl Server {
    fn with(name: &str, sql: &str) -> Self {
        let server = std::env::var("NETTENTION_TEST_POSTGRES").expect("run this under .ci/postgres");
        let mut first = Client::connect(&format!("{server}/postgres"), NoTls).unwrap();
        first.batch_execute(&format!("create database {name}")).unwrap();
        let address = format!("{server}/{name}");
        let mut admin = Client::connect(&address, NoTls).unwrap();
        admin.batch_execute(sql).unwrap();
        Self { admin, address }
    }

    /// `HOST:PORT/NAME`
    fn place(&self) -> &str {
        self.address.rsplit('@').next().unwrap()
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn it_gives_what_the_files_do_whatever_its_settings() {
    let settings =
        "alter database same set datestyle = 'SQL, MDY'; alter database same set timezone = 'Asia/Tokyo';";
    let server = Server::with("same", &(shop_as_sql() + settings));
    assert_eq!(content(&server.address), content(shop().path("shop")));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn declared_keys_are_believed_and_odd_names_stay_names() {
    let server = Server::with(
        "odd",
        r#"create table "a""; drop table b; --" ("x y" int, "Z" int, primary key ("Z", "x y"));
        create table b (p int, q int, day date, picture bytea, foreign key (p, q) references "a""; drop table b; --")
            partition by range (day);
        create table b_2024 partition of b for values from ('2024-01-01') to ('2025-01-01');
        create view c as select 1 as one;
        create schema other; create table other.d (note text);
        insert into "a""; drop table b; --" values (1, 2);
        insert into b values (2, 1, '2024-05-01', '\x00ff'), (2, 1, '2024-06-01', null);
        insert into other.d values (null), (E'two\nlines, "quoted"'), ('\.');"#,
    );
    let (folder, odd) = (Folder::new(), "a\"; drop table b; --");
    let tables = &folder.json(&format!("schema {} --json", server.address))["tables"];
    assert_eq!(Vec::from_iter(tables.as_object().unwrap().keys()), [odd, "b"]);
    assert_eq!((&tables[odd]["key"], &tables["b"]["references"]), (&json!("Z+x y"), &json!({"p+q": odd})));
    assert!(
        content(format!("{}?schema=other", server.address))
            .contains(r#"[None, Some("two\nlines, \"quoted\""), Some("\\.")]"#)
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_reader_s_password_goes_to_the_server_alone() {
    let reader =
        "create role reader login password 'hunter2@/'; grant select on customers, orders to reader;";
    let (server, folder) = (Server::with("guarded", &(shop_as_sql() + reader)), Folder::new());
    let run = |arguments: &str, password: &str| {
        let output = folder.command(arguments).env("PGPASSWORD", password).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!printed.contains("hunter"), "{printed}");
        (output.status.success(), printed)
    };
    let (is_done, printed) =
        run(&format!("schema postgres://reader:hunter2@/@{} --out schema.toml", server.place()), "");
    assert!(is_done && printed.contains("may not read are left out: \"order lines\""), "{printed}");
    assert!(!folder.text("schema.toml").contains("hunter"));
    assert!(run("schema schema.toml", "hunter2@/").0);
    assert!(run("schema schema.toml", "hunter3").1.contains("password authentication failed"));
    assert!(run("schema schema.toml", "").1.contains("set PGPASSWORD"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn sslmode_is_obeyed() {
    // A policy shows the row only to an encrypted connection.
    let server = Server::with(
        "encrypted",
        "create table secrets (id int); insert into secrets values (1); alter table secrets enable row level security;
        create policy encrypted on secrets using ((select ssl from pg_stat_ssl where pid = pg_backend_pid()));
        create role careful login password 'word'; grant select on secrets to careful;",
    );
    let (folder, root) = (Folder::new(), std::env::var("NETTENTION_TEST_POSTGRES_ROOT").unwrap());
    let by_number = format!("schema --json postgres://careful:word@{}", server.place());
    let by_name = by_number.replace("127.0.0.1", "localhost");
    let rows = |arguments: String| folder.json(&arguments)["tables"]["secrets"]["facts"]["rows"].clone();
    assert_eq!(rows(format!("{by_number}?sslmode=disable")), 0);
    assert_eq!(rows(by_number.clone()), 1);
    assert_eq!(rows(format!("{by_number}?sslmode=require")), 1);
    assert_eq!(rows(format!("{by_number}?sslmode=verify-ca&sslrootcert={root}/root.crt")), 1);
    assert_eq!(rows(format!("{by_name}?sslmode=verify-full&sslrootcert={root}/root.crt")), 1);
    folder.refuses(
        &format!("{by_number}?sslmode=verify-full&sslrootcert={root}/root.crt"),
        1,
        "not valid for name",
    );
    folder.refuses(&format!("{by_name}?sslmode=verify-ca&sslrootcert={root}/stranger.crt"), 1, "certificate");
    folder.refuses(&format!("{by_name}?sslmode=verify-full"), 1, "certificate");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn all_tables_come_from_one_snapshot() {
    let mut server =
        Server::with("busy", "create table a (id int); create table b (id int); insert into b values (1);");
    let mut writer = Client::connect(&server.address, NoTls).unwrap();
    writer.batch_execute("begin; lock table b; insert into a values (2); insert into b values (2)").unwrap();
    let address = server.address.clone();
    let reader = std::thread::spawn(move || Folder::new().json(&format!("schema {address} --json")));
    // The reader has read `a` once it waits for `b`.
    let waits = "select from pg_locks where not granted and relation = 'b'::regclass";
    while !reader.is_finished() && server.admin.query(waits, &[]).unwrap().is_empty() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    writer.batch_execute("commit").unwrap();
    let tables = &reader.join().unwrap()["tables"];
    assert_eq!([&tables["a"]["facts"]["rows"], &tables["b"]["facts"]["rows"]], [0, 1]);
}
