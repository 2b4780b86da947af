-- The demo's source: the same made-up shop every time.
drop table if exists order_lines, orders, products, customers;
drop type if exists order_status;

create type order_status as enum ('placed', 'shipped', 'delivered', 'returned');

create table customers (
  id           integer primary key,
  name         varchar(80) not null,
  city         varchar(40) not null,
  signed_up_on date not null,
  newsletter   boolean not null
);
comment on table customers is 'Everyone who has an account';

create table products (
  id       integer primary key,
  sku      uuid not null,
  name     text not null,
  category text not null,
  price    numeric(10, 2) not null,
  tags     text[] not null
);
comment on column products.price is 'In euros, tax included';

create table orders (
  id          bigint primary key,
  customer_id integer not null,
  status      order_status not null,
  placed_at   timestamptz not null,
  delivery    jsonb
);

create table order_lines (
  order_id   bigint,
  line       smallint,
  product_id integer not null,
  quantity   smallint not null,
  unit_price numeric(10, 2) not null,
  primary key (order_id, line)
);

insert into customers
select n, 'Customer ' || n, (array['Lisbon', 'Kraków', 'São Paulo', '杭州', 'Nairobi'])[1 + n % 5],
       date '2023-01-01' + n % 700, n % 3 = 0
  from generate_series(1, 2000) n;

insert into products
select n, md5('product ' || n)::uuid, 'Product ' || n, (array['Books', 'Garden', 'Kitchen', 'Music', 'Tools'])[1 + n * n % 7 % 5],
       (199 + n * 7919 % 9000) / 100.0, (array['new', 'sale', 'gift'])[1 : n % 4]
  from generate_series(1, 200) n;

insert into orders
select n, 1 + n * 31 % 2000, (enum_range(null::order_status))[1 + n * 7 % 11 % 4],
       timestamptz '2025-01-01 00:00:00+00' + n * interval '26 minutes 7.000123 seconds',
       case when n % 4 > 0 then jsonb_build_object('method', (array['post', 'courier', 'locker'])[n % 4], 'days', 1 + n % 5) end
  from generate_series(1, 20000) n;

insert into order_lines
select o.id, line, p.id, 1 + (o.id + line) % 4, p.price
  from orders o cross join generate_series(1, 1 + o.id % 4) line
  join products p on p.id = 1 + (o.id * 13 + line * 101) % 200;

-- A cursor for the example streams.
create or replace function touch() returns trigger language plpgsql as $$
begin
  new.updated_at = now();
  return new;
end $$;

do $$
declare
  name text;
begin
  foreach name in array array['customers', 'products', 'orders', 'order_lines'] loop
    execute format('alter table %I add updated_at timestamptz not null default now()', name);
    execute format('create index on %I (updated_at)', name);
    execute format('create trigger touch before update on %I for each row execute function touch()', name);
  end loop;
end $$;
