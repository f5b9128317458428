//! Databases as graphs, and edge lists as databases.

use nettention_database::{Corrections, Database, NamedTable};
use nettention_io::{EdgeListTables, Error, Loaded, ReadOptions, Table, read_bytes};

use crate::{assert_noted, assert_refused, fields, options, read_with, rows};

const CUSTOMERS: (&str, &str) =
    ("customers", "customer_id,town,plan\n1,Leeds,free\n2,York,paid\n3,York,free\n");
const PRODUCTS: (&str, &str) = ("products", "product_id,name,price\n1,red spade,9\n2,red hose,12\n");
const ORDERS: (&str, &str) = (
    "orders",
    "order_id,customer_id,placed\n1,1,1970-01-02\n2,2,1970-01-03\n3,,1970-01-04\n4,1,1970-01-05\n",
);
const LINES: (&str, &str) = ("lines", "order_id,product_id,quantity\n1,1,2\n1,2,1\n2,2,5\n3,1,1\n4,2,-1\n");
const SHOP: [(&str, &str); 4] = [CUSTOMERS, PRODUCTS, ORDERS, LINES];

fn table(text: &str) -> Table {
    let rows = Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split(','))));
    let column = |at: usize| nettention_io::Column::text(rows[0][at], rows[1..].iter().map(|row| row[at]));
    Table::new((0..rows[0].len()).map(column).collect()).unwrap()
}

fn read(tables: &[(&str, &str)], change: impl FnOnce(&mut ReadOptions)) -> Result<Loaded, Error> {
    let tables = tables.iter().map(|(name, text)| NamedTable::new(*name, table(text))).collect();
    let database = Database::infer(tables, &Corrections::default())?.database;
    Loaded::from_database(&database, "shop", &options(change))
}

fn between(source: &str, target: &str) -> impl FnOnce(&mut ReadOptions) {
    |options| (options.source, options.target) = (Some(source.to_owned()), Some(target.to_owned()))
}

#[test]
fn rows_are_nodes_and_references_and_events_are_dated_edges() {
    let loaded = read(&SHOP, |options| options.keep_edges = true).unwrap();
    assert_eq!(
        rows(&loaded),
        "customers:1-orders:1/orders.customer_id@86400 customers:1-orders:4/orders.customer_id@345600 \
         customers:2-orders:2/orders.customer_id@172800 orders:1-products:1/lines@86400 orders:1-products:2/lines@86400 \
         orders:2-products:2/lines@172800 orders:3-products:1/lines@259200 orders:4-products:2/lines@345600"
    );
    assert_eq!((loaded.summary.nodes, loaded.summary.isolated), (9, 1));
    assert!(
        fields(&loaded)
            .starts_with("customers.town:Categorical customers.plan:Categorical orders.placed:Date")
    );
    let quantities = &loaded.edge_rows.columns.columns()[0];
    let of_lines = Vec::from_iter(
        (0..quantities.rows()).map(|row| quantities.cell(row)).filter(|cell| !cell.is_empty()),
    );
    assert_eq!((&*quantities.name, of_lines.join(" ")), ("quantity", "2 1 5 1 -1".into()));
}

#[test]
fn two_ends_are_joined_through_the_tables_between() {
    for [source, target] in [["orders.customer_id", "lines.product_id"], ["customers", "products.product_id"]]
    {
        let loaded = read(&SHOP, between(source, target)).unwrap();
        assert_eq!(
            rows(&loaded),
            "customers:1-products:1@86400 customers:1-products:2=-1@345600 customers:1-products:2@86400 \
             customers:2-products:2@172800"
        );
        assert_eq!(loaded.graph.kinds().unwrap().names(), ["customers", "products"]);
        assert!(!fields(&loaded).contains("orders"));
    }
    let weighed = read(&SHOP, |options| {
        between("customers", "products")(options);
        options.weight = Some("lines.quantity".into());
    });
    assert!(rows(&weighed.unwrap()).ends_with("customers:2-products:2=5@172800"));
}

#[test]
fn ends_without_one_way_between_them_are_refused() {
    assert_refused(read(&SHOP, between("customers.town", "products")), &["holds no ids", "--refer"]);
    assert_refused(read(&SHOP, between("customers", "customers")), &["no table leads to both"]);
    assert_refused(
        read(&SHOP, |options| options.source = Some("customers".into())),
        &["--source and --target"],
    );
    let both = ["likes", "returns"].map(|name| (name, "customer_id,product_id\n1,2\n2,2\n2,1\n"));
    assert_refused(
        read(&[CUSTOMERS, PRODUCTS, both[0], both[1]], between("customers", "products")),
        &["several ways", "--source 'likes.customer_id' --target 'likes.product_id'", "returns.customer_id"],
    );
}

#[test]
fn a_database_with_one_table_of_edges_is_that_edge_list() {
    let (nodes, edges) =
        ("id,age\nann,30\nbo,41\ncy,52\n", "source,target,weight\nann,bo,2\nbo,cy,0.5\nann,cy,1\n");
    let (database, files) = (
        read(&[("nodes", nodes), ("edges", edges)], |_| {}).unwrap(),
        read_with(edges, &[("nodes.csv", nodes)], ReadOptions::default()).unwrap(),
    );
    assert_eq!(rows(&database), rows(&files));
    assert_eq!(database.graph.attributes().matrix(), files.graph.attributes().matrix());
}

#[test]
fn a_label_is_neither_an_attribute_nor_an_edge() {
    let loaded = read(&SHOP, |options| options.label = Some("plan".into())).unwrap();
    assert_eq!(loaded.labels.as_ref().unwrap().classes[..4], [Some(0), Some(1), Some(0), None]);
    assert!(!fields(&loaded).contains("plan"));
    let loaded = read(&SHOP, |options| options.label = Some("orders.customer_id".into())).unwrap();
    assert_eq!(loaded.labels.as_ref().unwrap().names, ["1", "2"]);
    assert!(!rows(&loaded).contains("customers"));
}

#[test]
fn events_with_one_reference_are_counted_and_lone_tables_left_out() {
    let visits = ("visits", "customer_id,seen\n1,1970-01-02\n1,1970-01-03\n2,1970-01-03\n");
    let loaded = read(
        &[CUSTOMERS, visits, ("holidays", "day,name\n1970-01-01,new year\n1970-05-01,may day\n")],
        |options| {
            (options.keep_table, options.keep_edges) = (true, true);
        },
    );
    let loaded = loaded.unwrap();
    assert_eq!(
        loaded.numbers[0],
        nettention_io::Column::numbers("customers.count(visits)", vec![2.0, 1.0, 0.0])
    );
    assert_eq!(
        Vec::from_iter(loaded.edge_rows.edges.iter().map(|edge| (edge.source, edge.target))),
        [(0, 0), (0, 0), (1, 1)]
    );
    assert_noted(&loaded, "joined to nothing: \"holidays\"");
    assert_refused(read(&[CUSTOMERS], |_| {}), &["no edges", "--refer"]);
}

#[test]
fn a_column_of_the_edges_describes_the_end_that_keeps_it() {
    let text = "user,item,title,land\nu1,a,Ax,NO\nu1,b,Bow,NO\nu2,a,Ax,SE\nu2,b,Bow,SE\nu3,a,axe,SE\nu3,b,Bow,SE\nu4,a,Ax,DK\n";
    let loaded =
        read_bytes("sales.csv", text.as_bytes(), &options(|options| options.keep_table = true)).unwrap();
    let cells = |name: &str| {
        let column = loaded.edge_rows.by_node(name, &loaded.graph).unwrap();
        Vec::from_iter((0..column.rows()).map(|node| column.cell(node))).join(",")
    };
    assert_eq!([cells("title"), cells("land")], [",Ax,Bow,,,", "NO,,,SE,SE,DK"]);
}

#[test]
fn an_edge_list_keeps_every_row_and_column_as_a_database() {
    let edges = table(
        "user_id,movie_id,rating,date\n1,1,-4,2024-01-02\n2,,3,2024-01-03\n1,2,,2024-01-01\n1,1,0,2024-01-05\n",
    );
    let asked = options(|options| {
        (options.tables, options.label) =
            (vec![table("movie_id,year\n2,1999\n1,2004\n")], Some("rating".into()));
    });
    let found = EdgeListTables::read(&[], std::slice::from_ref(&edges), &asked).unwrap();
    let tables = found.tables.into_iter().map(|named| (named.name, named.table)).collect();
    let database = Database::new(tables, found.schema).unwrap();
    let (rows, movies) = (database.named("edges").unwrap(), database.named("movie").unwrap());
    assert_eq!((rows.table(), rows.schema().time.as_deref()), (&edges, Some("date")));
    let year = |row| Some(movies.table().columns()[1].cell(rows.references()[1].parent(row)?).into_owned());
    assert_eq!([0, 1, 2].map(year), [Some("2004".into()), None, Some("1999".into())]);
}
