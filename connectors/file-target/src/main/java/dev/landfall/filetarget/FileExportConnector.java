package dev.landfall.filetarget;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.export.Destination;
import dev.landfall.engine.export.ExportConnector;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.StorePath;
import dev.landfall.filesystem.Stores;
import java.util.List;
import java.util.Optional;

/** Files as a target, in any {@link Store}. */
public final class FileExportConnector implements ExportConnector {
    @Override
    public List<String> schemes() {
        return Stores.SCHEMES;
    }

    @Override
    public Destination open(Endpoint endpoint, Options options) {
        Store store = Stores.open(endpoint);
        try {
            return new FileDestination(endpoint, store, options);
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    @Override
    public String look(Endpoint endpoint) {
        try (Store store = Stores.open(endpoint)) {
            String path = store.path();
            Optional<Entry> found = store.stat(path);
            if (found.isPresent() && !found.get().folder()) {
                return "%s is a file of %s."
                        .formatted(path, Plurals.counted(found.get().size(), "byte"));
            }
            String folder = found.isPresent() ? path : StorePath.parent(path.replaceFirst("(?s)[*?{].*", ""));
            return store.stat(folder).isEmpty()
                    ? "There is no folder " + folder + " yet."
                    : "The folder %s has %s."
                            .formatted(
                                    folder,
                                    Plurals.counted(
                                            store.list(folder).stream()
                                                    .filter(entry -> !entry.folder())
                                                    .count(),
                                            "file"));
        }
    }
}
