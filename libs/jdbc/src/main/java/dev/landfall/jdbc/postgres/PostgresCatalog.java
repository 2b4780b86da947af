package dev.landfall.jdbc.postgres;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.NestedTypes;
import dev.landfall.connector.schema.PostgresTypes;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.jdbc.connection.RoundTrip;
import dev.landfall.jdbc.connection.Session;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a PostgreSQL source says of itself. Needs no privilege but SELECT on the tables described. */
public final class PostgresCatalog {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    /** TimescaleDB keeps a hypertable's rows in tables of this schema that inherit from it. */
    public static final String CHUNKS = "_timescaledb_internal";

    private static final String TABLES = """
            select n.nspname, c.relname,
              case when c.relispartition or n.nspname = '%s' then 'PARTITION'
                when c.relkind in ('r', 'p') then 'TABLE' else 'VIEW' end,
              case when c.relhassubclass and c.relkind <> 'p' then (
                with recursive tree (oid) as (
                  select inhrelid from pg_inherits where inhparent = c.oid
                  union select inhrelid from tree join pg_inherits on inhparent = tree.oid)
                select array_agg(array[s.nspname, d.relname]::text[] order by s.nspname, d.relname)
                from tree join pg_class d using (oid) join pg_namespace s on s.oid = d.relnamespace
                where d.relpersistence <> 't') end
            from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where c.relkind in ('r', 'p', 'v', 'm', 'f') and c.relpersistence <> 't'
              and n.nspname !~ '^pg_|^_landfall(_[0-9a-f]{12})?$' and n.nspname <> 'information_schema'
              and not exists (
                select from pg_depend d where d.classid = 'pg_class'::regclass and d.objid = c.oid and d.deptype = 'e')
            """.formatted(CHUNKS);

    private static final String ACCESS = """
            select has_schema_privilege(n.oid, 'usage'),
              array(select a.attname::text from pg_attribute a where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
                and not has_column_privilege(c.oid, a.attnum, 'select'))
            from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where n.nspname = ?::name and c.relname = ?::name
            """;

    private static final String RELATION = """
            select c.oid, case when c.relkind in ('r', 'm') then 'OWN' when c.relkind = 'p' then 'PARTITIONS' else 'NONE' end,
              %s,
              row_security_active(c.oid)
            from pg_class c where c.oid = ?::regclass
            """.formatted(SqlAscii.sendable("obj_description(c.oid, 'pg_class')"));

    /** Of the attribute {@code a}. From version 18, NOT NULL can be added as NOT VALID, and older rows may then break it. */
    private static final String HAS_NO_NULL = """
            (a.attnotnull and not exists (select from pg_constraint
              where conrelid = a.attrelid and contype = 'n' and not convalidated and conkey = array[a.attnum]))""";

    /**
     * Follows each column's type through domains and arrays, down to the type that its values are made of. Each LIMIT
     * keeps a look-up on its index, where a join would scan the whole catalog.
     */
    private static final String COLUMNS = """
            with recursive walk (attrelid, attnum, type, typmod, arrays, depth) as (
              select attrelid, attnum, atttypid, atttypmod, 0, 0 from pg_attribute
              where attrelid = ?::regclass and attnum > 0 and not attisdropped
              union all
              select w.attrelid, w.attnum, case t.typtype when 'd' then t.typbasetype else t.typelem end,
                case t.typtype when 'd' then t.typtypmod else w.typmod end, w.arrays + (t.typtype <> 'd')::int, w.depth + 1
              from walk w, lateral (select * from pg_type where oid = w.type limit 1) t
              where t.typtype = 'd' or t.typoutput = 'array_out'::regproc)
            select distinct on (a.attnum) a.attname, format_type(a.atttypid, a.atttypmod) as declared, %s as attnotnull,
              case when a.attgenerated = '' then (select %s from pg_attrdef
                where adrelid = a.attrelid and adnum = a.attnum) end as default_value,
              %s as comment, a.atttypid,
              (select concat(case when not pg_collation_is_visible(oid) then collnamespace::regnamespace::text || '.' end,
                quote_ident(collname)) from pg_collation where oid = a.attcollation) as collation_name,
              %s as signature,
              format_type(t.oid, w.typmod) as base, w.arrays, t.typname, t.typtype, t.typdelim, t.oid < 10000 as built_in,
              t.typrelid, a.attndims
            from walk w, lateral (select * from pg_attribute where (attrelid, attnum) = (w.attrelid, w.attnum) limit 1) a,
              lateral (select * from pg_type where oid = w.type limit 1) t
            order by a.attnum, w.depth desc
            """.formatted(
                    HAS_NO_NULL,
                    SqlAscii.sendable("pg_get_expr(adbin, adrelid)"),
                    SqlAscii.sendable("col_description(a.attrelid, a.attnum)"),
                    signature("a"));

    /** Stands in for the catalog's table of that name, so that a query's columns are typed just as a table's are. */
    private static final String ATTRIBUTES = """
            with recursive pg_attribute as (
              select 0::oid as attrelid, attnum::int2, attname, atttypid::oid, atttypmod, false as attisdropped,
                false as attnotnull, '' as attgenerated, 0::oid as attcollation, 0 as attndims
              from unnest(?::text[], ?::int8[], ?::int4[]) with ordinality a (attname, atttypid, atttypmod, attnum)),
            """;

    private static final String KEYS = """
            select i.indisprimary, array_agg(a.attname::text order by k.place)
            from pg_index i, unnest(i.indkey::int2[]) with ordinality k (attnum, place), pg_attribute a
            where i.indrelid = ?::regclass and i.indisunique and i.indisvalid and i.indpred is null and i.indexprs is null
              and k.place <= i.indnkeyatts and a.attrelid = i.indrelid and a.attnum = k.attnum
            group by i.indexrelid, i.indisprimary having bool_and(%s)
            order by i.indisprimary desc, count(*), 2 limit 1
            """.formatted(HAS_NO_NULL);

    /** Built-in types whose values name objects of their own server, or that no server takes as input. */
    private static final Pattern LOCAL_TYPES =
            Pattern.compile("reg.*|aclitem|gtsvector|pg_(node_tree|ndistinct|dependencies|mcv_list|brin_.*)");

    private final Session session;

    private record Relation(
            long oid,
            PostgresTable.Storage storage,
            @Nullable String comment,
            boolean rowSecurity) {}

    /**
     * @param composite the relation that lists the fields of the column's type or element type; 0 if it has none
     * @param arrays how many array types lie between the column and that type
     * @param dimensions as the column was declared, which PostgreSQL does not enforce; 0 if that is not known
     */
    private record Described(PostgresColumn column, long composite, int arrays, int dimensions) {}

    private record Key(boolean primary, List<String> columns) {}

    private record Access(boolean toSchema, List<String> denied) {}

    public PostgresCatalog(Session session) {
        this.session = session;
    }

    /** The SQL for {@link PostgresColumn#signature}, from a row of pg_attribute. */
    public static String signature(String attribute) {
        return "concat_ws(' ', @.attnum, @.atttypid, @.atttypmod, @.attcollation, @.attnotnull, @.attname)"
                .replace("@", attribute);
    }

    /** A standby has the identity of its primary. */
    public String identity() {
        return session.texts(
                        "select concat('postgresql:', system_identifier, ':', current_database()) from pg_control_system()")
                .get(0);
    }

    public List<SourceTable> tables() {
        return session
                .query(
                        TABLES,
                        row -> new SourceTable(
                                new TablePath(row.getString(1), row.getString(2)),
                                SourceTable.Kind.valueOf(row.getString(3)),
                                descendants(row.getArray(4)),
                                List.of()))
                .stream()
                .sorted(Comparator.comparing(SourceTable::path))
                .toList();
    }

    private static List<TablePath> descendants(@Nullable Array names) throws SQLException {
        return names == null
                ? List.of()
                : Stream.of((String[][]) names.getArray())
                        .map(name -> new TablePath(name[0], name[1]))
                        .toList();
    }

    /** Describes a table. In a transaction, the table then stays as it is until that ends. */
    public PostgresTable describe(TablePath path) {
        return describe(path, Selection.ALL);
    }

    /** Describes as much of a table as a selection needs. It has no key if this login may not read that. */
    public PostgresTable describe(TablePath path, Selection selection) {
        List<String> denied = requireReadable(path, selection);
        String name = SQL.quote(path);
        RoundTrip trip = new RoundTrip(session);
        // Unlike LOCK TABLE, this works on every kind of relation, and with grants on columns.
        trip.lock("select from only " + name);
        List<Relation> relations = trip.query(
                RELATION,
                row -> new Relation(
                        row.getLong(1),
                        PostgresTable.Storage.valueOf(row.getString(2)),
                        row.getString(3),
                        row.getBoolean(4)),
                name);
        List<Described> described = trip.query(COLUMNS, PostgresCatalog::described, name);
        List<Key> keys = trip.query(
                KEYS,
                row -> new Key(
                        row.getBoolean(1), List.of((String[]) row.getArray(2).getArray())),
                name);
        trip.send();
        List<PostgresColumn> columns = withStructures(described, new HashMap<>());
        Relation relation = relations.get(0);
        Key key = keys.stream()
                .findFirst()
                .filter(found -> found.columns().stream().noneMatch(denied::contains))
                .orElse(new Key(false, List.of()));
        TableSchema schema = selection.narrow(new TableSchema(
                path,
                columns.stream()
                        .map(PostgresColumn::model)
                        .filter(column -> !denied.contains(column.name()))
                        .toList(),
                key.columns(),
                relation.comment()));
        Set<String> kept = Set.copyOf(schema.columnNames());
        return new PostgresTable(
                relation.oid(),
                relation.storage(),
                schema,
                columns.stream().filter(column -> kept.contains(column.name())).toList(),
                key.primary(),
                relation.rowSecurity());
    }

    List<PostgresColumn> columns(List<PostgresQuery.Attribute> attributes) {
        return withStructures(
                session.query(
                        COLUMNS.replace("?::regclass", "0").replace("with recursive", ATTRIBUTES),
                        PostgresCatalog::described,
                        attributes.stream().map(PostgresQuery.Attribute::name).toArray(String[]::new),
                        attributes.stream()
                                .mapToLong(PostgresQuery.Attribute::type)
                                .toArray(),
                        attributes.stream()
                                .mapToInt(PostgresQuery.Attribute::modifier)
                                .toArray()),
                new HashMap<>());
    }

    /** Returns the columns that this login may not read, and need not. */
    private List<String> requireReadable(TablePath path, Selection selection) {
        Access access = session.first(
                        ACCESS,
                        row -> new Access(row.getBoolean(1), List.of((String[])
                                row.getArray(2).getArray())),
                        path.schema(),
                        path.name())
                .orElseThrow(() -> LandfallException.usage("The source has no table " + path + "."));
        boolean readable = access.denied().stream().noneMatch(selection::needs);
        if (!access.toSchema() || !readable) {
            String user = SQL.quote(session.texts("select current_user").get(0));
            throw LandfallException.usage("This login may not read all of %s. On the source, run:%s%s"
                    .formatted(
                            path,
                            access.toSchema()
                                    ? ""
                                    : " GRANT USAGE ON SCHEMA %s TO %s;".formatted(SQL.quote(path.schema()), user),
                            readable ? "" : " GRANT SELECT ON %s TO %s;".formatted(SQL.quote(path), user)));
        }
        return access.denied();
    }

    /** Notes on each column's type what its text stands for, where the type's name does not say. */
    private List<PostgresColumn> withStructures(List<Described> columns, Map<Long, DataType> composites) {
        return columns.stream()
                .map(described -> {
                    DataType type = described.column().model().type();
                    try {
                        return described.column().withType(withStructure(type, described, composites));
                    } catch (IllegalArgumentException nestedTooDeep) {
                        return described.column();
                    }
                })
                .toList();
    }

    private DataType withStructure(DataType type, Described described, Map<Long, DataType> composites) {
        boolean array = described.arrays() == 1 && type.kind() == TypeKind.NATIVE;
        boolean composite = described.composite() != 0 && (array || described.arrays() == 0);
        if (!composite && !(array && described.dimensions() > 1)) {
            return type;
        }
        DataType structure = composite
                ? struct(described.composite(), composites)
                : NestedTypes.structureOf(type).element();
        for (int i = 0; array && i < Math.max(1, described.dimensions()); i++) {
            structure = DataType.array(structure);
        }
        return structure.kind().isNested() ? type.withStructure(structure) : type;
    }

    /** A composite with no fields stays text. So does a field that is a geometry, whose text is not that of bytes. */
    private DataType struct(long relation, Map<Long, DataType> composites) {
        DataType struct = composites.get(relation);
        if (struct == null) {
            List<DataType.Member> fields = withStructures(
                            session.query(
                                    COLUMNS.replace("?::regclass", "?::oid"), PostgresCatalog::described, relation),
                            composites)
                    .stream()
                    .map(field -> new DataType.Member(
                            field.name(),
                            field.origin() == PostgresColumn.Origin.BUILT_IN || field.readAsText()
                                    ? NestedTypes.structureOf(field.model().type())
                                    : DataType.of(TypeKind.TEXT)))
                    .toList();
            struct = fields.isEmpty() ? DataType.of(TypeKind.TEXT) : DataType.struct(fields);
            composites.put(relation, struct);
        }
        return struct;
    }

    private static Described described(ResultSet row) throws SQLException {
        return new Described(column(row), row.getLong("typrelid"), row.getInt("arrays"), row.getInt("attndims"));
    }

    private static PostgresColumn column(ResultSet row) throws SQLException {
        String typeName = row.getString("typname");
        // The pseudo-type that a query can give is a record with no type of its own.
        boolean composite = row.getString("typtype").matches("[cp]");
        boolean builtIn = row.getBoolean("built_in")
                && !composite
                && !LOCAL_TYPES.matcher(typeName).matches();
        int arrays = row.getInt("arrays");
        DataType type;
        if (builtIn && arrays <= 1) {
            type = PostgresTypes.parse(row.getString("base") + "[]".repeat(arrays));
        } else if (arrays > 0 && row.getString("typdelim").equals(",")) {
            type = DataType.nativeType("text[]");
        } else if (arrays == 0 && row.getString("typtype").equals("b") && typeName.matches("geometry|geography")) {
            type = DataType.of(TypeKind.BYTES);
        } else {
            type = DataType.of(TypeKind.TEXT);
        }
        boolean plain = builtIn && arrays == 0;
        return new PostgresColumn(
                new Column(
                        row.getString("attname"),
                        type,
                        row.getString("declared"),
                        !row.getBoolean("attnotnull"),
                        row.getString("default_value"),
                        row.getString("comment")),
                plain
                        ? PostgresColumn.Origin.BUILT_IN
                        : composite ? PostgresColumn.Origin.COMPOSITE : PostgresColumn.Origin.OTHER,
                type.kind() == TypeKind.NATIVE || (type.kind() == TypeKind.TEXT && !plain),
                row.getLong("atttypid"),
                row.getString("collation_name"),
                row.getString("signature"));
    }
}
