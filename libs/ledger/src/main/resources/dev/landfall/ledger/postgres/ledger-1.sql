create table _landfall.format (
  version integer primary key
);

create table _landfall.runs (
  id          bigint generated always as identity primary key,
  started_at  timestamptz not null default now(),
  ended_at    timestamptz,
  succeeded   boolean,
  source      text not null,
  os_user     text not null,
  host        text not null,
  pid         bigint not null,
  session_tag text not null
);

create table _landfall.names (
  target_schema text,
  target_table  text,
  source_name   text not null,
  source_schema text not null,
  source_table  text not null,
  wish          text not null,
  primary key (target_schema, target_table)
);

create table _landfall.tables (
  target_schema  text,
  target_table   text,
  epoch          bigint not null,
  published_load bigint,
  job            text,
  model          text,
  synced_at      timestamptz,
  primary key (target_schema, target_table)
);

create table _landfall.cursors (
  target_schema   text,
  target_table    text,
  job             text,
  cursor_position bytea not null,
  primary key (target_schema, target_table, job)
);

create table _landfall.loads (
  id              bigint generated always as identity primary key,
  target_schema   text not null,
  target_table    text not null,
  run_id          bigint not null,
  source          text not null,
  job             text not null,
  purpose         text not null,
  replaced        text,
  once_key        text,
    origin          text,
  cursor_position bytea,
  state           text not null,
  message         text,
  fingerprint     text not null,
  resumable       boolean not null,
  estimated_rows  bigint not null,
  started_at      timestamptz not null default now(),
  ended_at        timestamptz,
  rows_read       bigint not null default 0,
  rows_written    bigint not null default 0,
  rows_rejected   bigint not null default 0,
  rows_filtered   bigint not null default 0,
  zero_dates      bigint not null default 0
);
create index on _landfall.loads (target_schema, target_table, run_id, id);

-- Bounds and rejected rows are UTF-8 kept as bytes: they can hold what this database's text cannot.
create table _landfall.splits (
  load_id       bigint,
  split         integer,
  bounds        bytea not null,
  description   bytea not null,
  finished_at   timestamptz,
  rows_read     bigint not null default 0,
  rows_written  bigint not null default 0,
  rows_rejected bigint not null default 0,
  rows_filtered bigint not null default 0,
  zero_dates    bigint not null default 0,
  primary key (load_id, split)
);

create table _landfall.rejects (
  id           bigint generated always as identity primary key,
  load_id      bigint not null,
  split        integer not null,
  row_position bigint not null,
  row_key      bytea not null,
  column_name  text,
  reason       text not null,
  row_json     bytea not null,
  row_digest   text not null,
  at_publish   boolean not null,
    converted    boolean not null,
    content_digest text not null,
  state        text not null default 'open'
);
create index on _landfall.rejects (load_id);
create index on _landfall.rejects (row_digest);
create index on _landfall.rejects (state, load_id);

create table _landfall.schema_changes (
  id            bigint generated always as identity primary key,
  target_schema text not null,
  target_table  text not null,
  run_id        bigint not null,
  logged_at     timestamptz not null default now(),
  state         text not null,
  ddl           text not null
);
create index on _landfall.schema_changes (target_schema, target_table, state);

-- The lane '' has a partition's own position and the run that reads it; any other lane is a table that is ahead of that.
create table _landfall.offsets (
    stream           text,
    stream_partition text,
    lane             text,
    next_offset      bigint not null,
    run_id           bigint not null,
    primary key (stream, stream_partition, lane)
);

create table _landfall.parked (
    id               bigint generated always as identity primary key,
    stream           text not null,
    stream_partition text not null,
    lane             text not null,
    target_schema    text not null,
    target_table     text not null,
    piece            text not null,
    size             bigint not null,
    message          bytea not null
);
create index on _landfall.parked (stream, lane, id);
-- Compressing a table's copy would cost more than landing it.
alter table _landfall.parked alter message set storage external;

-- The rest of each parked message that is too large for one row.
create table _landfall.parked_parts (
    parked_id bigint,
    part      integer,
    bytes     bytea not null,
    primary key (parked_id, part)
);
alter table _landfall.parked_parts alter bytes set storage external;

-- Where a feed that lands with no broker between stands in its source. Both texts are UTF-8.
create table _landfall.checkpoints (
    stream      text,
    name_digest text,
    name        bytea not null,
    content     bytea not null,
    primary key (stream, name_digest)
);

-- The latest word from the stream that feeds a table, written every few seconds.
create table _landfall.flows (
    target_schema   text,
    target_table    text,
    job             text,
    stream          text not null,
    run_id          bigint not null,
    seen_at         timestamptz not null,
    rows_per_second double precision not null,
    lag_millis      bigint,
    backlog         bigint,
    retained_bytes  bigint,
    primary key (target_schema, target_table, job)
);

-- A run whose splits are copied by workers elsewhere. The id is that of its job on the cluster.
create table _landfall.dispatches (
    id          text primary key,
    run_id      bigint not null,
    brief_key   text not null,
    sharers     integer not null,
    all_offered boolean not null default false
);

-- The splits that wait for a worker, or have one.
create table _landfall.offers (
    dispatch        text,
    load_id         bigint,
    split           integer,
    worker          integer,
    session_tag     text,
    read_so_far     bigint not null default 0,
    rejected_so_far bigint not null default 0,
    filtered_so_far bigint not null default 0,
    recalled        text,
    failure_kind    text,
    failure         text,
    primary key (dispatch, load_id, split)
);
