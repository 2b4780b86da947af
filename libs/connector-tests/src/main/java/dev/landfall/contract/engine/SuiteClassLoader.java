package dev.landfall.contract.engine;

import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.function.Supplier;

/**
 * The engine finds connectors through the thread's context class loader. This one lists the suite's own connectors first,
 * which is how the suite comes between the engine and a target with no hook in the engine.
 */
final class SuiteClassLoader extends ClassLoader {
    private static final String SERVICES = "META-INF/services/";

    private final TargetWatcher watcher;

    SuiteClassLoader(TargetWatcher watcher) {
        super(SuiteClassLoader.class.getClassLoader());
        this.watcher = watcher;
    }

    /** The watcher of the sync that the current thread belongs to. */
    static TargetWatcher watcher() {
        return ((SuiteClassLoader) Thread.currentThread().getContextClassLoader()).watcher;
    }

    /** Does some work under this loader. The threads that it starts inherit the loader. */
    <T> T run(Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(this);
        try {
            return work.get();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> found = new ArrayList<>(Collections.list(super.getResources(name)));
        URL own = name.startsWith(SERVICES) ? getClass().getResource(name.substring(SERVICES.length())) : null;
        if (own != null) {
            found.add(0, own);
        }
        return Collections.enumeration(found);
    }
}
