package dev.landfall.filetarget;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.target.CommitId;
import dev.landfall.filesystem.StorePath;
import dev.landfall.filesystem.Upload;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The staged part files of one split. One is open at a time, and it ends when it is large enough or other rows come. */
final class RollingFiles implements AutoCloseable {
    /** A file's size is checked after each piece of a batch, and so overshoots by about one such piece. */
    private static final int PIECES_IN_A_FILE = 16;

    /**
     * What the rows of one file have in common.
     *
     * @param partition the folders within the table's, each with a slash after it
     * @param source see {@link PartName#digest}; empty if the rows come from no file
     */
    record Group(String partition, String source) {}

    private final TableFolder folder;
    private final CommitId id;
    private final int split;
    private final Layout layout;
    private final long rollSize;

    /** Keeps this attempt's files apart from those of another attempt at the same split. */
    private final String attempt = UUID.randomUUID().toString();

    private final List<FolderLoad.Part> parts = new ArrayList<>();
    private long guarded;
    private @Nullable RowEncoder open;
    private Group group = new Group("", "");

    RollingFiles(TableFolder folder, CommitId id, int split, Layout layout, long rollSize) {
        this.folder = folder;
        this.id = id;
        this.split = split;
        this.layout = layout;
        this.rollSize = rollSize;
    }

    /** Takes rows that have the files' columns, and returns those that the format cannot hold. */
    List<Reject> write(Group itsGroup, RowBatch rows) {
        if (!itsGroup.equals(group)) {
            endFile();
            group = itsGroup;
        }
        long pieces = 1 + (long) rows.byteSize() * PIECES_IN_A_FILE / rollSize;
        int pieceRows = (int) Math.max(1, rows.size() / pieces);
        List<Reject> rejects = new ArrayList<>();
        for (int from = 0; from < rows.size(); from += pieceRows) {
            RowEncoder file = open != null ? open : startFile();
            rejects.addAll(file.write(
                    pieces == 1 ? rows : rows.slice(from, Math.min(rows.size(), from + pieceRows), List.of())));
            if (file.estimatedSize() >= rollSize) {
                endFile();
            }
        }
        return rejects;
    }

    private String stagedName() {
        return split + "." + attempt + "." + parts.size();
    }

    private RowEncoder startFile() {
        Upload upload = folder.store().createInPlace(StorePath.child(folder.staging(id), stagedName()));
        RowEncoder file = new RowEncoder(new UploadStream(upload), layout.format(), layout.fileSchema());
        open = file;
        return file;
    }

    /** A file whose rows were all rejected is given up. */
    private void endFile() {
        RowEncoder file = open;
        if (file != null && file.rows() > 0) {
            // The file is complete now, but still in the staging folder.
            file.finish().publish();
            guarded += file.guardedValues();
            String name = PartName.of(id, split, parts.size(), group.source(), layout.format());
            parts.add(new FolderLoad.Part(
                    stagedName(), group.partition() + name, file.out().size(), file.rows()));
        }
        close();
    }

    FolderLoad.Staged finish() {
        endFile();
        return new FolderLoad.Staged(parts, guarded);
    }

    /** Frees the open file, and gives it up unless it has been ended. */
    @Override
    public void close() {
        try (RowEncoder file = open) {
            open = null;
            if (file != null) {
                file.out().close();
            }
        }
    }
}
