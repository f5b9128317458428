//! Whole databases, each with the habits of a well-known kind.

use crate::made::assert_found;

#[test]
fn a_record_shop_in_camel_case() {
    assert_found(
        "Artist 40 ArtistId=# Name=#:Band_
         Album 60 AlbumId=# Title=#:Record_ ArtistId=1..40
         Genre 8 GenreId=# Name=#:Style_
         MediaType 5 MediaTypeId=# Name=#:Medium_
         Track 300 TrackId=# Name=#:Tune_ AlbumId=1..60 MediaTypeId=1..5 GenreId=1..8 Milliseconds=90000..400000 Bytes=#*977
         Playlist 9 PlaylistId=# Name=#:Mix_
         PlaylistTrack 400 PlaylistId=#/50 TrackId=#%300
         Employee 8 EmployeeId=# LastName=#:Staff_ ReportsTo=1..3? BirthDate=1..900:day HireDate=1..900:day PostalCode=1..5:T
         Customer 59 CustomerId=# LastName=#:Buyer_ PostalCode=10000..10050 Phone=#+5550000 SupportRepId=3..5
         Invoice 200 InvoiceId=# CustomerId=1..59 InvoiceDate=#+900:day BillingPostalCode=10000..10050 Total=1..20:real
         InvoiceLine 500 InvoiceLineId=# InvoiceId=1..200 TrackId=1..300 UnitPrice=0..1:real Quantity=1..3",
        "Artist #ArtistId
         Album #AlbumId ArtistId>Artist
         Genre #GenreId
         MediaType #MediaTypeId
         Track #TrackId AlbumId>Album MediaTypeId>MediaType GenreId>Genre
         Playlist #PlaylistId
         PlaylistTrack #PlaylistId+TrackId PlaylistId>Playlist TrackId>Track
         Employee #EmployeeId @HireDate ReportsTo>Employee
         Customer #CustomerId SupportRepId>Employee
         Invoice #InvoiceId @InvoiceDate CustomerId>Customer
         InvoiceLine #InvoiceLineId InvoiceId>Invoice TrackId>Track",
    );
}

#[test]
fn a_wholesaler_whose_orders_copy_their_customers() {
    assert_found(
        "Categories 8 CategoryID=# CategoryName=#:Shelf_
         Customers 50 CustomerID=#:AB CompanyName=#:Firm_ Address=#:Street_ City=1..20:Town_
         Employees 9 EmployeeID=# HireDate=1..90:day City=1..5:Town_ Extension=#*37 ReportsTo=2|5
         Shippers 3 ShipperID=# CompanyName=#:Carrier_
         Suppliers 20 SupplierID=# CompanyName=#:Maker_ City=#:Town_
         Products 70 ProductID=# ProductName=#:Good_ SupplierID=1..20 CategoryID=1..8 UnitsInStock=0..70 UnitsOnOrder=0..70 ReorderLevel=0..8
         Orders 200 OrderID=#+10247 CustomerID=1..50:AB EmployeeID=1..9 RequiredDate=#+128:day OrderDate=#+100:day \
           ShippedDate=#+105:day ShipVia=1..3 ShipName=1..50:Firm_ ShipAddress=1..50:Street_
         Order~Details 600 OrderID=#/3+10247 ProductID=#%70 Quantity=1..70 Discount=0..0:real
         Territories 30 TerritoryID=#*13+1580 RegionID=1..4
         Region 4 RegionID=# RegionDescription=#:Part_
         EmployeeTerritories 30 EmployeeID=1..9 TerritoryID=#*13+1580",
        "Categories #CategoryID
         Customers #CustomerID
         Employees #EmployeeID @HireDate ReportsTo>Employees
         Shippers #ShipperID
         Suppliers #SupplierID
         Products #ProductID SupplierID>Suppliers CategoryID>Categories
         Orders #OrderID @OrderDate CustomerID>Customers EmployeeID>Employees ShipVia>Shippers
         Order~Details #OrderID+ProductID OrderID>Orders ProductID>Products
         Territories #TerritoryID RegionID>Region
         Region #RegionID
         EmployeeTerritories #TerritoryID EmployeeID>Employees TerritoryID>Territories",
    );
}

#[test]
fn a_rental_shop_with_a_loop_and_stamps() {
    assert_found(
        "address 70 address_id=# postal_code=#*91 last_update=800..800:moment
         language 6 language_id=# name=#:Tongue_ last_update=800..800:moment
         film 100 film_id=# title=#:Film_ release_year=2006..2006 language_id=1..1 original_language_id= rental_duration=3..7
         film_text 100 film_id=# title=#:Film_
         actor 30 actor_id=# last_update=800..800:moment
         film_actor 200 actor_id=#/7 film_id=#%100
         store 2 store_id=# manager_staff_id=# address_id=#
         staff 2 staff_id=# address_id=#+2 store_id=#
         customer 60 customer_id=# store_id=1..2 address_id=#+4 create_date=799..799:moment last_update=800..800:moment
         inventory 200 inventory_id=# film_id=1..100 store_id=1..2
         rental 500 rental_id=# rental_date=#/3:moment inventory_id=1..200 customer_id=1..60 return_date=#/3+4:moment staff_id=1..2
         payment 500 payment_id=# customer_id=1..60 staff_id=1..2 rental_id=# payment_date=#/3:moment last_update=800..800:moment",
        "address #address_id
         language #language_id
         film #film_id language_id>language original_language_id>language
         film_text #film_id film_id>film
         actor #actor_id
         film_actor #actor_id+film_id actor_id>actor film_id>film
         store #store_id manager_staff_id>staff address_id>address
         staff #staff_id address_id>address store_id>store
         customer #customer_id store_id>store address_id>address
         inventory #inventory_id film_id>film store_id>store
         rental #rental_id @rental_date inventory_id>inventory customer_id>customer staff_id>staff
         payment #payment_id @payment_date customer_id>customer staff_id>staff rental_id>rental",
    );
}

#[test]
fn a_bank_with_dates_as_numbers_and_nameless_columns() {
    assert_found(
        "district 20 A1=# A2=#:Place_ A4=#*811 A5=0..20
         account 100 account_id=#*3 district_id=1..20 frequency=monthly|weekly date=#:short
         client 120 client_id=# birth_number=#*101+500000 district_id=1..20
         disp 120 disp_id=# client_id=# account_id=#%100*3 type=owner|user
         card 40 card_id=# disp_id=#*3 type=gold|classic issued=#+200:compact
         loan 30 loan_id=#+4958 account_id=#*9 date=#+300:short duration=12|24|36 payments=100..900
         order 150 order_id=#+29400 account_id=1..100*3 bank_to=AB|CD|EF account_to=1..99999999 amount=1..900:real
         trans 900 trans_id=# account_id=1..100*3 date=100..700:short balance=1..900:real bank=AB|CD|EF? account=1..40*1234567?",
        "district #A1
         account #account_id @date district_id>district
         client #client_id district_id>district
         disp #disp_id client_id>client account_id>account
         card #card_id @issued disp_id>disp
         loan #loan_id @date account_id>account
         order #order_id account_id>account
         trans #trans_id @date account_id>account",
    );
}

#[test]
fn a_marketplace_with_hashes_and_long_file_names() {
    assert_found(
        "mart_customers_dataset 200 customer_id=#:hash customer_unique_id=#%160+9000:hash customer_zip_code_prefix=1000..1090
         mart_orders_dataset 200 order_id=#+1000:hash customer_id=#:hash order_approved_at=#+1:moment \
           order_purchase_timestamp=#:moment order_estimated_delivery_date=#+20:day
         mart_order_items_dataset 400 order_id=#/2+1000:hash order_item_id=#%2 product_id=1..80+2000:hash \
           seller_id=1..20+3000:hash shipping_limit_date=#/2+5:moment
         mart_order_payments_dataset 400 order_id=#/2+1000:hash payment_sequential=#%2 payment_installments=1..10
         mart_order_reviews_dataset 190 review_id=#%185+4000:hash order_id=#+1000:hash review_score=1..5 \
           review_answer_timestamp=#+12:moment review_creation_date=#+10:day
         mart_products_dataset 80 product_id=#+2000:hash product_category_name=1..12:ramo_ product_photos_qty=1..6
         mart_sellers_dataset 20 seller_id=#+3000:hash seller_zip_code_prefix=1000..1090
         mart_geolocation_dataset 500 geolocation_zip_code_prefix=1000..1090 geolocation_lat=1..30:real
         product_category_name_translation 11 product_category_name=#:ramo_ product_category_name_english=#:line_",
        "mart_customers_dataset #customer_id customer_unique_id>(customer_unique_id)
         mart_orders_dataset #order_id @order_purchase_timestamp customer_id>mart_customers_dataset
         mart_order_items_dataset #order_id+order_item_id order_id>mart_orders_dataset product_id>mart_products_dataset \
           seller_id>mart_sellers_dataset
         mart_order_payments_dataset #order_id+payment_sequential order_id>mart_orders_dataset
         mart_order_reviews_dataset #review_id @review_creation_date order_id>mart_orders_dataset
         mart_products_dataset #product_id product_category_name>product_category_name_translation
         mart_sellers_dataset #seller_id
         mart_geolocation_dataset
         product_category_name_translation #product_category_name",
    );
}

#[test]
fn ratings_by_users_without_a_table() {
    assert_found(
        "movies 90 movieId=# title=#:Film_
         links 90 movieId=# imdbId=#*311 tmdbId=#*17?
         ratings 900 userId=#/30 movieId=#%90 rating=1..4:real timestamp=1..900:unix
         tags 200 userId=1..30 movieId=1..90 tag=fun|long|dark timestamp=1..900:unix",
        "movies #movieId
         links #movieId movieId>movies
         ratings #userId+movieId @timestamp userId>(userId) movieId>movies
         tags @timestamp userId>(userId) movieId>movies",
    );
}

#[test]
fn baskets_without_dates_and_with_counters_that_look_like_ids() {
    assert_found(
        "aisles 12 aisle_id=# aisle=#:row_
         departments 6 department_id=# department=#:hall_
         products 100 product_id=# product_name=#:Good_ aisle_id=1..12 department_id=1..6
         orders 600 order_id=# user_id=#/30 order_number=#%30 order_dow=0..6 order_hour_of_day=0..23 days_since_prior_order=0..30?
         order_products__prior 1000 order_id=#/4 product_id=#%100 add_to_cart_order=#%4 reordered=0..1
         order_products__train 400 order_id=#/4+400 product_id=#%100 add_to_cart_order=#%4 reordered=0..1",
        "aisles #aisle_id
         departments #department_id
         products #product_id aisle_id>aisles department_id>departments
         orders #order_id user_id>(user_id)
         order_products__prior #order_id+product_id order_id>orders product_id>products
         order_products__train #order_id+product_id order_id>orders product_id>products",
    );
}

#[test]
fn a_web_application_with_id_in_every_table() {
    assert_found(
        "users 80 id=# email=#:mail last_seen_at=1..900:moment created_at=#:moment invited_by=1..80? posts=0..40
         posts 300 id=# author_id=1..80 parent_id=1..300? post_type_id=1..3 score=0..70 created_at=#+80:moment updated_at=#+90:moment
         follows 200 follower_id=#/4 followee_id=#%79 created_at=80..400:moment
         plans 3 id=# name=free|pro|team
         subscriptions 70 id=# user_id=1..80 plan_id=1..3 renews_on=400..800:day started_at=80..400:day cancelled_at=400..500:day?",
        "users #id @created_at invited_by>users
         posts #id @created_at author_id>users parent_id>posts
         follows #follower_id+followee_id @created_at follower_id>users followee_id>users
         plans #id
         subscriptions #id @started_at user_id>users plan_id>plans",
    );
}

#[test]
fn a_warehouse_with_prefixed_and_shortened_names() {
    assert_found(
        "nation 25 n_nationkey=#+0 n_name=#:Land_ n_comment=#:Text_
         customer 60 c_custkey=# c_name=#:Buyer_ c_nationkey=1..25
         supplier 10 s_suppkey=# s_name=#:Maker_ s_nationkey=1..25
         part 40 p_partkey=# p_name=#:Good_ p_size=1..40
         partsupp 80 ps_partkey=#%40 ps_suppkey=#/8 ps_availqty=1..999
         orders 200 o_orderkey=#*4 o_custkey=1..60 o_orderdate=1..700:day
         lineitem 800 l_orderkey=#/4*4 l_partkey=#%40 l_suppkey=#/8%10 l_linenumber=#%4 l_quantity=1..50",
        "nation #n_nationkey
         customer #c_custkey c_nationkey>nation
         supplier #s_suppkey s_nationkey>nation
         part #p_partkey
         partsupp #ps_partkey+ps_suppkey ps_partkey>part ps_suppkey>supplier
         orders #o_orderkey @o_orderdate o_custkey>customer
         lineitem #l_orderkey+l_partkey l_orderkey>orders l_partkey>part l_suppkey>supplier l_partkey+l_suppkey>partsupp",
    );
}

#[test]
fn weekly_sales_that_refer_to_a_store_on_a_day() {
    assert_found(
        "stores 10 Store=# Type=A|B|C Size=#*1013
         features 300 Store=#/30 Date=#%30*7:day Temperature=1..30:real
         oil 300 date=#:day price=30..90:real
         sales 1200 Store=#/120 Dept=#/30%4 Date=#%30*7:day Weekly_Sales=1..9000:real",
        "stores #Store
         features #Store+Date @Date Store>stores Date>oil
         oil #date @date
         sales @Date Store>stores Date>oil Store+Date>features",
    );
}

#[test]
fn trips_between_places_that_only_their_values_name() {
    assert_found(
        "ports 40 code=#:PX name=#:Harbour_ depth=1..40
         ships 30 callsign=#:VK year=1980..2015 crew=1..30
         voyages 500 sailed=1..300:moment callsign=1..33:VK origin=1..3:PX bound=1..40:PX days=1..30",
        "ports #code
         ships #callsign
         voyages @sailed callsign>ships origin>ports bound>ports",
    );
}

#[test]
fn a_staff_list_whose_posts_seldom_change() {
    assert_found(
        "employees 300 emp_no=#+10000 hire_date=1..90:day
         departments 9 dept_no=#:d
         dept_emp 320 emp_no=#%300+10000 dept_no=#%7:d from_date=100..200:day
         salaries 900 emp_no=#/3+10000 salary=40000..90000 from_date=#%3*365:day",
        "employees #emp_no @hire_date
         departments #dept_no
         dept_emp #emp_no+dept_no @from_date emp_no>employees dept_no>departments
         salaries #emp_no+from_date @from_date emp_no>employees",
    );
}

#[test]
fn a_clinic_that_numbers_the_rows_of_each_table() {
    assert_found(
        "patients 200 row_id=# subject_id=#*13
         admissions 300 row_id=# subject_id=1..200*13 admittime=1..900:moment",
        "patients #subject_id
         admissions #row_id @admittime subject_id>patients",
    );
}

#[test]
fn courses_with_keys_of_two_codes_and_days_from_their_start() {
    assert_found(
        "courses 12 code_module=#/3:M code_term=#%3:T weeks=30..39
         clicks 900 code_module=1..4:M code_term=1..3:T id_student=1..60 date=1..260 sum_click=1..9",
        "courses #code_module+code_term
         clicks @date id_student>(id_student) code_module+code_term>courses",
    );
}

#[test]
fn seasons_of_players_who_have_a_date() {
    assert_found(
        "people 60 playerID=#:p debut=1..900:day\n batting 500 playerID=1..60:p yearID=2023..2030 games=1..160",
        "people #playerID @debut\n batting @yearID playerID>people",
    );
}

#[test]
fn ratings_in_files_without_headers() {
    assert_found(
        "users 300 column~1=# column~2=F|M column~3=18..60
         movies 220 column~1=# column~2=#:Film_
         ratings 3000 column~1=1..300 column~2=1..220 column~3=1..5 column~4=1..900:unix",
        "users #column~1
         movies #column~1
         ratings @column~4 column~1>users column~2>movies",
    );
}

#[test]
fn a_log_of_sessions() {
    assert_found(
        "log 900 event_time=#/9:moment user_id=#/5%60 user_email=#/5%60:mail user_session=#/5:hash price=1..90:real",
        "log @event_time user_id>(user_id) user_session>(user_session)",
    );
}
