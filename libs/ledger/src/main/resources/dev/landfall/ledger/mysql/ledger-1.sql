-- Each statement commits by itself and can be run again. MySqlLedger adds the engine and the collation.
-- Rows are clustered by what they are deleted by, since a DELETE waits for each locked row that it scans.

create table if not exists _landfall_format (
    version integer primary key
);

create table if not exists _landfall_runs (
    id          bigint auto_increment primary key,
    started_at  datetime(6) not null default now(6),
    ended_at    datetime(6),
    succeeded   boolean,
    source      longtext not null,
    os_user     longtext not null,
    host        longtext not null,
    pid         bigint not null,
    session_tag longtext not null
);

create table if not exists _landfall_names (
    target_schema varchar(255),
    target_table  varchar(255),
    source_name   longtext not null,
    source_schema longtext not null,
    source_table  longtext not null,
    wish          longtext not null,
    primary key (target_schema, target_table)
);

create table if not exists _landfall_tables (
    target_schema  varchar(255),
    target_table   varchar(255),
    epoch          bigint not null,
    published_load bigint,
    job            longtext,
    model          longtext,
    synced_at      datetime(6),
    primary key (target_schema, target_table)
);

create table if not exists _landfall_cursors (
    target_schema   varchar(255),
    target_table    varchar(255),
    job             varchar(64),
    cursor_position longblob not null,
    primary key (target_schema, target_table, job)
);

create table if not exists _landfall_loads (
    id              bigint auto_increment primary key,
    target_schema   varchar(255) not null,
    target_table    varchar(255) not null,
    run_id          bigint not null,
    source          longtext not null,
    job             longtext not null,
    purpose         varchar(64) not null,
    replaced        longtext,
    once_key        varchar(64),
    cursor_position longblob,
    state           varchar(64) not null,
    message         longtext,
    origin          longtext,
    fingerprint     longtext not null,
    resumable       boolean not null,
    estimated_rows  bigint not null,
    started_at      datetime(6) not null default now(6),
    ended_at        datetime(6),
    rows_read       bigint not null default 0,
    rows_written    bigint not null default 0,
    rows_rejected   bigint not null default 0,
    rows_filtered   bigint not null default 0,
    zero_dates      bigint not null default 0,
    key (target_schema, target_table, run_id, id)
);

create table if not exists _landfall_splits (
    load_id       bigint,
    split         integer,
    bounds        longblob not null,
    description   longblob not null,
    finished_at   datetime(6),
    rows_read     bigint not null default 0,
    rows_written  bigint not null default 0,
    rows_rejected bigint not null default 0,
    rows_filtered bigint not null default 0,
    zero_dates    bigint not null default 0,
    primary key (load_id, split)
);

create table if not exists _landfall_rejects (
    id             bigint auto_increment unique,
    load_id        bigint not null,
    split          integer not null,
    row_position   bigint not null,
    row_key        longblob not null,
    column_name    longtext,
    reason         longtext not null,
    row_json       longblob not null,
    row_digest     varchar(64) not null,
    at_publish     boolean not null,
    converted      boolean not null,
    content_digest varchar(64) not null,
    state          varchar(64) not null default 'open',
    primary key (load_id, id),
    key (row_digest),
    key (state, load_id)
);

create table if not exists _landfall_schema_changes (
    id            bigint auto_increment unique,
    target_schema varchar(255) not null,
    target_table  varchar(255) not null,
    run_id        bigint not null,
    logged_at     datetime(6) not null default now(6),
    state         varchar(64) not null,
    ddl           longtext not null,
    primary key (target_schema, target_table, id)
);

create table if not exists _landfall_offsets (
    stream           varchar(200),
    stream_partition varchar(300),
    lane             varchar(64),
    next_offset      bigint not null,
    run_id           bigint not null,
    primary key (stream, stream_partition, lane)
);

create table if not exists _landfall_parked (
    id               bigint auto_increment primary key,
    stream           varchar(200) not null,
    stream_partition varchar(300) not null,
    lane             varchar(64) not null,
    target_schema    varchar(255) not null,
    target_table     varchar(255) not null,
    piece            longtext not null,
    size             bigint not null,
    message          longblob not null,
    key (stream, lane, id)
);

-- The rest of each parked message that is too large for one row.
create table if not exists _landfall_parked_parts (
    parked_id bigint,
    part      int,
    bytes     longblob not null,
    primary key (parked_id, part)
);

-- DDL that was about to run, and is not yet accounted for in the other tables.
create table if not exists _landfall_intents (
    load_id bigint primary key,
    intent  longtext not null
);

create table if not exists _landfall_checkpoints (
    stream      varchar(200),
    name_digest varchar(64),
    name        longblob not null,
    content     longblob not null,
    primary key (stream, name_digest)
);

create table if not exists _landfall_flows (
    target_schema   varchar(255),
    target_table    varchar(255),
    job             varchar(64),
    stream          varchar(200) not null,
    run_id          bigint not null,
    seen_at         datetime(6) not null,
    rows_per_second double not null,
    lag_millis      bigint,
    backlog         bigint,
    retained_bytes  bigint,
    primary key (target_schema, target_table, job),
    key (stream)
);

create table if not exists _landfall_dispatches (
    id          varchar(32) primary key,
    run_id      bigint not null,
    brief_key   varchar(64) not null,
    sharers     integer not null,
    all_offered boolean not null default false
);

create table if not exists _landfall_offers (
    dispatch        varchar(32),
    load_id         bigint,
    split           integer,
    worker          integer,
    session_tag     varchar(64),
    read_so_far     bigint not null default 0,
    rejected_so_far bigint not null default 0,
    filtered_so_far bigint not null default 0,
    recalled        varchar(20),
    failure_kind    varchar(20),
    failure         longtext,
    primary key (dispatch, load_id, split)
);
