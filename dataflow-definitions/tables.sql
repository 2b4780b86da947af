-- The table in the warehouse that the stream shop-prices writes to.
create schema if not exists examples;

create table if not exists examples.prices (
  id         integer primary key,
  name       text,
  category   text,
  price      numeric(10, 2),
  updated_at timestamptz
);
