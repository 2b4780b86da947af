package dev.landfall.soak;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** A folder that gets a CSV file and a workbook at each write. Reading a workbook needs temporary space. */
final class FileWorkload implements Workload {
    private static final Table ORDERS = new Table("orders", false, 200, false);
    private static final Table SHEETS = new Table("sheets", false, 10, false);
    private static final String HEADER = "id\tseq\tnote";

    private final Path folder;
    private final Random random;
    private final Map<Table, List<String>> dropped = Map.of(ORDERS, new ArrayList<>(), SHEETS, new ArrayList<>());

    FileWorkload(Path folder, Random random) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.random = random;
        write(0);
    }

    @Override
    public List<Table> tables() {
        return List.of(ORDERS, SHEETS);
    }

    @Override
    public void write(long seq) throws IOException {
        Path draft = folder.resolve(".draft");
        Files.write(
                draft,
                lines(ORDERS, seq).stream().map(line -> line.replace('\t', ',')).toList());
        Files.move(draft, folder.resolve("orders_%05d.csv".formatted(seq)));

        try (OutputStream out = Files.newOutputStream(draft);
                Workbook workbook = new Workbook(out, "soak", null)) {
            Worksheet sheet = workbook.newWorksheet("rows");
            List<String> lines = lines(SHEETS, seq);
            for (int row = 0; row < lines.size(); row++) {
                String[] values = lines.get(row).split("\t", -1);
                for (int column = 0; column < values.length; column++) {
                    if (values[column].matches("\\d+")) {
                        sheet.value(row, column, Long.valueOf(values[column]));
                    } else {
                        sheet.value(row, column, values[column]);
                    }
                }
            }
        }
        Files.move(draft, folder.resolve("sheets_%05d.xlsx".formatted(seq)));
    }

    private List<String> lines(Table table, long seq) {
        List<String> rows = LongStream.rangeClosed(1, table.unit())
                .mapToObj(row -> (seq * table.unit() + row) + "\t" + seq + "\t" + Table.MARK + "ü" + random.nextLong())
                .toList();
        truth(table).addAll(rows);
        return Stream.concat(Stream.of(HEADER), rows.stream()).toList();
    }

    @Override
    public String columns(DatabaseProduct brand) {
        return HEADER.replace("\t", ", ");
    }

    @Override
    public List<String> truth(Table table) {
        return Objects.requireNonNull(dropped.get(table));
    }
}
