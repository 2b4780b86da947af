package dev.landfall.jobs.datax;

import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.jobs.variable.OptionTemplate;
import dev.landfall.jobs.variable.Variables;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The parameters of mysqlwriter and postgresqlwriter. */
final class DatabaseWriter {
    private final Node parameter;
    private final Product product;
    private final Translation translation;

    DatabaseWriter(Node parameter, Product product) {
        this.parameter = parameter
                .required()
                .knowing(
                        "username",
                        "password",
                        "connection",
                        "column",
                        "writeMode",
                        "preSql",
                        "postSql",
                        "session",
                        "batchSize",
                        "batchByteSize",
                        "emptyAsNull",
                        "encoding");
        this.product = product;
        this.translation = parameter.translation();
    }

    /** The options for each of its tables. */
    List<OptionTemplate> writes(ReaderOptions reading) {
        Node listed = parameter.get("column").required();
        List<String> columns = listed.items().stream()
                .flatMap(entry -> SqlText.split(entry.sql(), ",").stream())
                .map(name -> SqlText.spelt(name, product))
                .toList();
        if (!columns.contains("*") && reading.width() > columns.size()) {
            throw listed.wrong("has %s columns, and the reader has %s".formatted(columns.size(), reading.width()));
        } else if (!columns.contains("*") && reading.width() > 0 && reading.width() < columns.size()) {
            translation.warn("The reader has fewer columns than the writer, so the rest get NULL. DataX would fail.");
        }
        for (Node statement :
                product == Product.MYSQL ? parameter.get("session").items() : List.<Node>of()) {
            statement.onlyIf(
                    DatabaseReader.IDLE_SETTING
                            + "|set\\s+(session\\s+|@@(session\\.)?)?(sql_mode|unique_checks)\\s*=\\s*('[^']*'|\\w+)",
                    "Landfall sets up its own sessions");
            translation.differs("The writer's session is ignored: values are always checked strictly.");
        }
        // DataX knows no owners: any of its jobs may write to another's table, and none creates or alters one.
        OptionTemplate common = mode().withValues(
                        LoadOptions.TARGET_COLUMNS,
                        columns.stream().map(listed::value).toList())
                .with(WriteOptions.NO_OWNER, "true")
                .with(LoadOptions.NO_CREATE, "true")
                .with(MappingOptions.LOOSE_TEXT, "true")
                .with(WriteOptions.ON_SCHEMA_CHANGE, "keep");
        if (parameter.get("emptyAsNull").truth(true)) {
            common = common.with(LoadOptions.EMPTY_NUMBER_IS_NULL, "true");
        }
        if (parameter.get("password").isGiven()) {
            common = parameter
                    .get("password")
                    .set(
                            common,
                            EndpointOptions.TARGET.password(),
                            parameter.get("password").password());
        }
        List<OptionTemplate> writes = new ArrayList<>();
        for (Node entry : parameter.get("connection").required().items()) {
            Node urls = entry.knowing("jdbcUrl", "table").get("jdbcUrl").required();
            if (urls.items().size() != 1) {
                throw urls.wrong("must be one URL");
            }
            Address address = Address.of(urls.items().get(0));
            for (String table : SqlText.tables(entry.get("table").required())) {
                writes.add(write(common, address, entry.get("table"), table));
            }
        }
        if (writes.size() != 1
                && (writes.isEmpty() || writes.size() != reading.apart().size())) {
            throw parameter
                    .get("connection")
                    .unsupported(
                            "writing " + writes.size() + " tables from this reader",
                            "Several tables are paired in order with as many of the reader's tables or queries");
        } else if (writes.size() > 1) {
            translation.differs("Each pair of tables is loaded and published by itself, one after another.");
        }
        return writes;
    }

    private OptionTemplate mode() {
        Node given = parameter.get("writeMode");
        String mode = given.text("insert").strip().toLowerCase(Locale.ROOT);
        OptionTemplate append = OptionTemplate.EMPTY.with(WriteOptions.MODE, "append");
        if (mode.matches("insert(\\s+into)?")) {
            return append;
        } else if (product == Product.MYSQL && mode.matches("insert\\s+ignore(\\s+into)?")) {
            translation.differs("insert ignore skips only rows whose key is taken. Any other bad row is a reject.");
            return append.with(LoadOptions.ON_DUPLICATE, "skip");
        } else if (!mode.matches("(?s)replace(\\s+into)?|update.*")
                || (product == Product.POSTGRESQL && mode.contains("("))) {
            throw given.unsupported(mode, "Use insert, replace or update");
        } else if (product == Product.MYSQL) {
            return append.with(LoadOptions.ON_DUPLICATE, mode.startsWith("update") ? "update" : "replace");
        }
        translation.differs(
                "writeMode %s is an upsert by the primary key, and rejects a key that comes twice in one run. DataX would fail."
                        .formatted(mode));
        return OptionTemplate.EMPTY.with(WriteOptions.MODE, "upsert");
    }

    private OptionTemplate write(OptionTemplate common, Address address, Node entry, String table) {
        TablePath named = SqlText.path(table, product)
                .orElseThrow(() -> entry.wrong("must have names such as orders or sales.orders"));
        String schema = !named.schema().isEmpty()
                ? named.schema()
                : product == Product.MYSQL ? "" : address.schema().isEmpty() ? "public" : address.schema();
        Node user = parameter.get("username");
        String login = !user.isGiven()
                ? ""
                : (address.url().contains("?") ? "&user=" : "?user=")
                        + (Variables.usedIn(user.template()).isEmpty()
                                ? Variables.encoded(user.text())
                                : user.template());
        OptionTemplate draft = entry.set(
                common.with(EndpointOptions.TARGET.url(), address.url() + login),
                SyncOptions.TARGET_TABLE,
                (schema.isEmpty() ? "" : quoted(schema) + ".") + quoted(named.name()));
        return new Statements(product, address, named).around(draft, parameter.get("preSql"), parameter.get("postSql"));
    }

    private String quoted(String name) {
        return name.matches("[a-z0-9_]+")
                        || (product == Product.POSTGRESQL
                                && name.replaceAll("\\$\\{[^}]*}", "").matches("[a-z0-9_]*"))
                ? name
                : '"' + name + '"';
    }
}
