-- PostgresLedger gives each new table the owner and the grants of the ledger's other tables.

-- The latest heartbeat of each run that goes on until it is stopped.
create table _landfall.heartbeats (
    run_id         bigint primary key,
    limits_rejects boolean not null,
    seen_at        timestamptz not null,
    trouble        text
);

-- What is known of a table apart from its loads. TableMark.Kind lists the kinds.
create table _landfall.marks (
    target_schema text,
    target_table  text,
    kind          text,
    run_id        bigint not null,
    marked_at     timestamptz not null,
    detail        text not null,
    primary key (target_schema, target_table, kind)
);

-- How many rows each table is known to have, so that it shows when someone else empties it.
create table _landfall.row_counts (
    target_schema text,
    target_table  text,
    at_least      bigint not null,
    emptied       boolean not null,
    counted_at    timestamptz not null,
    primary key (target_schema, target_table)
);

alter table _landfall.parked add parked_at timestamptz not null default now();

-- The name by which a user's view was written to read a column, or with the number 0 a table, that has been renamed
-- since. A row holds only for that version of the view's rule. MySQL needs none of this: its views go by names.
create table _landfall.view_bindings (
    view_rule     oid,
    rule_version  text,
    table_oid     oid,
    column_number smallint,
    written_name  text not null,
    dropped_name  text,
    primary key (view_rule, rule_version, table_oid, column_number)
);

-- The checksum of the rows that a finished split read. A resumed load keeps the split only if the source still has them.
alter table _landfall.splits add checksum bigint;
