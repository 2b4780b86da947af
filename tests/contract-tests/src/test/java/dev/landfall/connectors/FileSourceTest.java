package dev.landfall.connectors;

import dev.landfall.connector.schema.DataType;
import dev.landfall.contract.SourceContract;
import dev.landfall.contract.memory.SampleTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A folder for each table, which gains a file of JSON Lines whenever it is seeded. */
class FileSourceTest extends SourceContract {
    private int files;

    @Override
    protected String url() throws IOException {
        return Servers.newFolder().toString();
    }

    @Override
    protected void seed(String source, SampleTable table) throws IOException {
        Path folder = Files.createDirectories(Path.of(source, table.name()));
        Files.write(folder.resolve("part-%04d.jsonl".formatted(++files)), JsonRows.lines(table));
    }

    @Override
    protected Map<String, String> options(String source, String table) {
        return Map.of("source", Path.of(source, table).toString(), "settle", "0");
    }

    @Override
    protected boolean canHold(DataType type, String value) {
        return JsonRows.canHold(type, value);
    }
}
