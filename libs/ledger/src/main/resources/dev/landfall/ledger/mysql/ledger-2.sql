-- Each statement commits by itself, and is run again after a crash. So an ALTER TABLE adds just one column, and
-- MySqlLedger passes over it if the column is there. Every table has a primary key, for sql_require_primary_key.

-- The latest heartbeat of each run that goes on until it is stopped.
create table if not exists _landfall_heartbeats (
    run_id         bigint primary key,
    limits_rejects boolean not null,
    seen_at        datetime(6) not null,
    trouble        longtext
);

-- What is known of a table apart from its loads. TableMark.Kind lists the kinds.
create table if not exists _landfall_marks (
    target_schema varchar(255),
    target_table  varchar(255),
    kind          varchar(64),
    run_id        bigint not null,
    marked_at     datetime(6) not null,
    detail        longtext not null,
    primary key (target_schema, target_table, kind)
);

-- How many rows each table is known to have, so that it shows when someone else empties it.
create table if not exists _landfall_row_counts (
    target_schema varchar(255),
    target_table  varchar(255),
    at_least      bigint not null,
    emptied       boolean not null,
    counted_at    datetime(6) not null,
    primary key (target_schema, target_table)
);

alter table _landfall_parked add parked_at datetime(6) not null default now(6);

-- The checksum of the rows that a finished split read. A resumed load keeps the split only if the source still has them.
alter table _landfall_splits add checksum bigint;
