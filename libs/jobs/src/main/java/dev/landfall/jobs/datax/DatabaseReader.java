package dev.landfall.jobs.datax;

import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jobs.variable.OptionTemplate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parameters of mysqlreader, postgresqlreader and rdbmsreader. */
final class DatabaseReader {
    /** What a session may be told that changes nothing in what is read. */
    static final String IDLE_SETTING =
            "set\\s+(names\\s.*|(session\\s+|@@(session\\.)?)?(\\w*_timeout|character_set_\\w+|max_execution_time)\\s*=[^,]*)";

    private final Node parameter;
    private final Product product;
    private final List<String> columns;
    private final String where;

    /** @param table null for a query of the job's own */
    private record Part(
            Address address,
            List<Address> fallbacks,
            Node entry,
            @Nullable String table,
            String select) {}

    DatabaseReader(Node parameter, Product product) {
        this.parameter = parameter
                .required()
                .knowing(
                        "username",
                        "password",
                        "connection",
                        "column",
                        "where",
                        "splitPk",
                        "splitFactor",
                        "fetchSize",
                        "session",
                        "mandatoryEncoding",
                        "checkSlave",
                        "preSql",
                        "encoding");
        this.product = product;
        boolean queries = parameter.get("connection").items().stream()
                .anyMatch(entry -> entry.get("querySql").isGiven());
        this.columns = queries
                ? List.of("*")
                : parameter.get("column").required().items().stream()
                        .flatMap(entry -> SqlText.split(entry.sql(), ",").stream())
                        .toList();
        this.where = queries ? "" : parameter.get("where").sql();
        if (queries && parameter.get("where").isGiven()) {
            parameter.translation().warn(parameter.get("where").path() + " is ignored beside querySql, as in DataX.");
        }
    }

    ReaderOptions reading() {
        if (columns.isEmpty() || (columns.size() > 1 && columns.contains("*"))) {
            throw parameter.get("column").wrong("must list columns, or have * alone");
        }
        parameter
                .get("mandatoryEncoding")
                .onlyIf("utf-?8", "Convert the columns in the reader's SQL, or read their bytes with --charset");
        if (product == Product.MYSQL) {
            parameter
                    .get("session")
                    .items()
                    .forEach(statement ->
                            statement.onlyIf(IDLE_SETTING, "Landfall sets up its own sessions; say it in the query"));
        }
        if (parameter.get("checkSlave").truth(false)) {
            throw parameter.get("checkSlave").unsupported("checking a replica", "Leave it out");
        }
        List<Part> parts = parameter.get("connection").required().items().stream()
                .flatMap(entry -> parts(entry).stream())
                .toList();
        if (parts.isEmpty()
                || parts.stream().map(part -> part.table() == null).distinct().count() > 1) {
            throw parameter.get("connection").wrong("must have table in every entry, or querySql in every entry");
        }
        return new ReaderOptions(
                options(parts),
                parts.stream().map(part -> options(List.of(part))).toList(),
                columns.contains("*") ? 0 : columns.size());
    }

    private List<Part> parts(Node entry) {
        Node urls = entry.knowing("jdbcUrl", "table", "querySql").get("jdbcUrl").required();

        Address address = Address.of(urls.items().stream().findFirst().orElseThrow(() -> urls.wrong("is missing")));
        List<Address> fallbacks = urls.items().stream().skip(1).map(Address::of).toList();
        if (fallbacks.stream().anyMatch(other -> !other.schema().equals(address.schema()))) {
            throw urls.unsupported("a currentSchema that differs between them", "Give each URL the same");
        }
        if (product == Product.OTHER && !address.isBuiltIn()) {
            entry.translation().differs("Give the database's JDBC driver with --driver FILE.jar.");
        }
        Node queries = entry.get("querySql");
        if (queries.isGiven() == entry.get("table").isGiven()) {
            throw entry.wrong("must have either table or querySql");
        } else if (queries.isGiven() && !address.schema().isEmpty()) {
            throw urls.unsupported("currentSchema beside querySql", "Name the schema in the query instead");
        }
        return queries.isGiven()
                ? queries.items().stream()
                        .map(query -> new Part(address, fallbacks, query, null, SqlText.withNames(query.sql())))
                        .toList()
                : SqlText.tables(entry.get("table")).stream()
                        .map(table -> address.schema().isEmpty() || !table.matches(SqlText.NAME)
                                ? table
                                : '"' + address.schema() + "\"." + table)
                        .map(table -> new Part(
                                address,
                                fallbacks,
                                entry.get("table"),
                                table,
                                "select " + SqlText.named(columns) + " from " + table
                                        + (where.isEmpty() ? "" : " where (" + where + "\n)")))
                        .toList();
    }

    private OptionTemplate options(List<Part> parts) {
        Part first = parts.get(0);
        List<String> urls =
                parts.stream().map(part -> part.address().url()).distinct().toList();
        OptionTemplate draft = parameter
                .get("username")
                .copyTo(OptionTemplate.EMPTY, SourceOptions.USER)
                .with(EndpointOptions.SOURCE.url(), urls.get(0))
                .with(SourceOptions.SHARD, urls.subList(1, urls.size()))
                .with(
                        SourceOptions.FALLBACK,
                        parts.stream()
                                .flatMap(part -> part.fallbacks().stream()
                                        .map(other ->
                                                urls.indexOf(part.address().url()) + " " + other.url()))
                                .distinct()
                                .toList());
        if (parameter.get("password").isGiven()) {
            draft = parameter
                    .get("password")
                    .set(
                            draft,
                            EndpointOptions.SOURCE.password(),
                            parameter.get("password").password());
        }
        Optional<TablePath> plain = Optional.ofNullable(
                        parts.size() == 1 && product != Product.OTHER ? first.table() : null)
                .flatMap(table -> SqlText.path(table, product))
                .filter(path -> !path.toString().matches("(?s).*[*?,].*"))
                .filter(path -> product == Product.POSTGRESQL
                        || path.schema().isEmpty()
                        || path.schema().equals(first.address().database()));
        if (plain.isEmpty()) {
            return first.entry()
                    .set(draft, SourceOptions.QUERY, first.select())
                    .withValues(
                            SourceOptions.UNION,
                            parts.stream()
                                    .skip(1)
                                    .map(part -> part.entry()
                                            .value((urls.indexOf(part.address().url()) + 1) + ": " + part.select()))
                                    .toList());
        }
        draft = first.entry().set(draft, SyncOptions.TABLE, plain.get().toString());
        // On MySQL a star leaves out invisible columns, which a sync with no --select would read.
        if (product == Product.MYSQL || !columns.contains("*")) {
            draft = draft.withValues(
                    TransformOptions.SELECT,
                    columns.stream().map(parameter.get("column")::value).toList());
        }
        if (parameter.get("splitPk").isGiven()) {
            draft = parameter
                    .get("splitPk")
                    .set(
                            draft,
                            SyncOptions.SPLIT_KEY,
                            SqlText.spelt(parameter.get("splitPk").template().strip(), product));
        }
        return where.isEmpty() ? draft : parameter.get("where").set(draft, SyncOptions.WHERE, where);
    }
}
