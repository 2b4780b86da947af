package dev.landfall.writer.postgres;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.List;

/**
 * The privileges on a table or view, to be given to the one that takes its name.
 *
 * @param relation quoted
 */
record Grants(String relation, List<String> statements) {
    private static final String GRANTEE = "case grantee when 0 then 'public' else grantee::regrole::text end";
    private static final String GRANT = "select format('grant %s%s on %s to %s%s', privilege_type, columns, ?::text, "
            + GRANTEE + ", case when is_grantable then ' with grant option' end) from ";
    private static final String TABLE_ACL = "coalesce(relacl, acldefault('r', relowner))";

    static Grants on(Session session, String relation) {
        return new Grants(
                relation,
                session.texts(
                        GRANT + "(select '' as columns, " + TABLE_ACL + " as acl from pg_class where oid = ?::regclass"
                                + " union all select format(' (%I)', attname), attacl from pg_attribute"
                                + " where attrelid = ?::regclass and not attisdropped) acls, aclexplode(acl)",
                        relation,
                        relation,
                        relation));
    }

    /** Gives a table that was moved into a schema what it would have got had it been created there. */
    static void giveSchemaDefaults(Session session, TablePath table) {
        session.texts(
                        GRANT + "(select '' as columns, defaclacl as acl from pg_default_acl"
                                + " join pg_namespace n on n.oid = defaclnamespace where nspname = ?::name"
                                + " and defaclobjtype = 'r' and pg_get_userbyid(defaclrole) = current_user) acls, aclexplode(acl)",
                        PostgresDialect.INSTANCE.quote(table),
                        table.schema())
                .forEach(session::execute);
    }

    /** The statements that add a column's privileges to another's, or a table's and its columns' to another table's. */
    static List<String> copying(Session session, ViewBindings.Part from, ViewBindings.Name to) {
        String table = PostgresDialect.INSTANCE.quote(to.table());
        return session.texts(
                GRANT + "(select '' as columns, relacl as acl from pg_class where oid = ?::oid and ?::int = 0"
                        + " union all select format(' (%I)', new.attname), old.attacl from pg_attribute old"
                        + " join pg_attribute new on new.attrelid = ?::regclass and new.attname = coalesce(?::name, old.attname)"
                        + " where old.attrelid = ?::oid and ?::int in (0, old.attnum) and not old.attisdropped) acls, aclexplode(acl)",
                table,
                from.table(),
                from.number(),
                table,
                to.column(),
                from.table(),
                from.number());
    }

    /** Makes these the only privileges on whatever has the name now. */
    void restore(Session session) {
        List<String> grantees = session.texts(
                "select distinct " + GRANTEE + " from pg_class, aclexplode(" + TABLE_ACL + ") where oid = ?::regclass",
                relation);
        session.execute("revoke all on " + relation + " from " + String.join(", ", grantees) + ";"
                + String.join(";", statements));
    }
}
