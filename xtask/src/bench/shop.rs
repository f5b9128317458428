//! A large generated shop, kept as CSV files under target/scale.

use std::path::PathBuf;

use anyhow::Result;
use nettention_database::{Clock, DAY};
use nettention_io::write_table;
use nettention_random::stream;
use rand::Rng;

use crate::files::{create_folder, target_folder};

/// The first of January 2023, in days.
const OPENING: u32 = 19_358;
const DAYS: u32 = 730;

/// The folder of a shop that was open for two years. It is written unless it is there.
///
/// | Table | Rows | Columns |
/// |---|---|---|
/// | `customers` | `customers` | `customer_id`, `town`, `joined` |
/// | `products` | a hundredth of that | `product_id`, `shelf`, `price` |
/// | `orders` | ten times that, by date | `order_id`, `customer_id`, `product_id`, `placed`, `quantity`, `amount` |
///
/// A few customers and products have many of the orders, and each customer stops after a span of their own.
pub fn folder(customers: u32) -> Result<PathBuf> {
    let folder = target_folder().join("scale").join(customers.to_string()).join("shop");
    if folder.join("orders.csv").exists() {
        return Ok(folder);
    }
    eprintln!("generating {}", folder.display());
    create_folder(&folder)?;
    let mut rng = stream(0, "shop", 0);
    let dates =
        Vec::from_iter((OPENING..OPENING + DAYS).map(|day| Clock::Dates.format(f64::from(day) * DAY)));
    let prices = Vec::from_iter((0..customers.div_ceil(100)).map(|_| rng.gen_range(1.0..5.0_f64).exp()));
    let stays = Vec::from_iter((0..customers).map(|_| {
        let joined = rng.gen_range(0..DAYS * 3 / 4);
        joined..(joined + rng.gen_range(30..2 * DAYS)).min(DAYS)
    }));
    let rows = stays.iter().zip(1..).map(|(stay, id): (_, u32)| {
        [id.to_string(), format!("town {}", rng.gen_range(0..40)), dates[stay.start as usize].clone()]
    });
    write_table(&folder.join("customers.csv"), &["customer_id", "town", "joined"], rows)?;
    let rows = (prices.iter().zip(1..))
        .map(|(price, id): (_, u32)| [id.to_string(), format!("shelf {}", id % 20), format!("{price:.2}")]);
    write_table(&folder.join("products.csv"), &["product_id", "shelf", "price"], rows)?;

    let mut orders = Vec::from_iter((0..10 * customers).map(|_| {
        let [customer, product] = [(stays.len(), 2), (prices.len(), 3)]
            .map(|(count, skew)| (rng.gen_range(0.0..1.0_f64).powi(skew) * count as f64) as usize);
        (rng.gen_range(stays[customer].clone()), customer, product, rng.gen_range(1..=3_u32))
    }));
    orders.sort_by_key(|order| order.0);
    let rows = orders.into_iter().enumerate().map(|(order, (day, customer, product, quantity))| {
        let [order, customer_id, product_id] = [order, customer, product].map(|at| (at + 1).to_string());
        let amount = format!("{:.2}", prices[product] * f64::from(quantity));
        [order, customer_id, product_id, dates[day as usize].clone(), quantity.to_string(), amount]
    });
    let header = ["order_id", "customer_id", "product_id", "placed", "quantity", "amount"];
    write_table(&folder.join("orders.csv"), &header, rows)?;
    Ok(folder)
}
