package dev.landfall.cli.connection;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.connection.Finding.Step;
import dev.landfall.connector.Endpoint;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresPooler;
import java.util.List;
import java.util.Map;

/** Privileges, from PostgreSQL's catalog. */
record PostgresAccess(Session session) implements Access {
    @Override
    public Map<String, Boolean> tables() {
        return session.map("""
                select nspname || '.' || relname, has_schema_privilege(n.oid, 'usage') and not exists (
                         select from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped
                            and not has_column_privilege(c.oid, attnum, 'select'))
                  from pg_class c join pg_namespace n on n.oid = relnamespace
                 where relkind in ('r', 'p') and not relispartition
                   and nspname !~ '^pg_|^_landfall(_[0-9a-f]{12})?$' and nspname <> 'information_schema'""", row -> row.getString(1), row -> row.getBoolean(2));
    }

    @Override
    public String readGrant() {
        return "GRANT USAGE on their schemas and SELECT on the tables TO " + user() + ".";
    }

    @Override
    public Finding asTarget() {
        if (session.database().pooler().isPresent()) {
            return Finding.failed(
                    Step.PRIVILEGE,
                    "As a target: it cannot be used. " + PostgresPooler.refusal(Endpoint.Role.TARGET),
                    PostgresPooler.remedy(Endpoint.Role.TARGET));
        }
        if (session.test("select current_setting('transaction_read_only')::boolean")) {
            return Access.readOnly();
        }
        List<String> grants = session.texts("""
                select distinct case when n.oid is null then format('GRANT CREATE ON DATABASE %I', current_database())
                                     else format('GRANT USAGE, CREATE ON SCHEMA %I', name) end
                  from unnest(array['_landfall', 'ods']) name left join pg_namespace n on nspname = name
                 where not case when n.oid is null then has_database_privilege(current_database(), 'create')
                                else has_schema_privilege(n.oid, 'usage') and has_schema_privilege(n.oid, 'create') end
                union
                select 'GRANT ALL ON ALL TABLES IN SCHEMA _landfall'
                  from pg_class c join pg_namespace n on n.oid = relnamespace
                 where nspname = '_landfall' and relkind = 'r' and not has_table_privilege(c.oid, 'insert')
                 order by 1""");
        return grants.isEmpty()
                ? Finding.ok(Step.PRIVILEGE, "As a target: it may create the ledger and the ODS.")
                : Finding.failed(
                        Step.PRIVILEGE,
                        "As a target: it may not create or write the ledger and the ODS.",
                        grants.stream()
                                .map(grant -> grant + " TO " + user() + ";")
                                .collect(joining(" ")));
    }

    private String user() {
        return session.texts("select quote_ident(current_user)").get(0);
    }
}
