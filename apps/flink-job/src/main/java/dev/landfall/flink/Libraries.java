package dev.landfall.flink;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.jspecify.annotations.Nullable;

/**
 * Loads Landfall apart from the cluster's classes, once for a job on each TaskManager. So no version of a library there
 * matters, and the drivers' logs, which can quote rows, never reach the cluster's.
 */
final class Libraries {
    private static @Nullable URLClassLoader loader;

    private Libraries() {}

    static synchronized ClassLoader of(RuntimeContext context) {
        if (loader == null) {
            URL[] jars = ((URLClassLoader) context.getUserCodeClassLoader()).getURLs();
            URLClassLoader made = new URLClassLoader("landfall", jars, ClassLoader.getPlatformClassLoader());
            context.registerUserCodeClassLoaderReleaseHookIfAbsent("landfall", () -> release(made));
            loader = made;
        }
        return loader;
    }

    private static void release(URLClassLoader made) {
        try (made) {
            made.loadClass("dev.landfall.flink.worker.Drivers")
                    .getMethod("release")
                    .invoke(null);
        } catch (ReflectiveOperationException | IOException e) {
            throw new IllegalStateException("Landfall's classes could not be unloaded", e);
        }
    }
}
