package dev.landfall.connector.plugin;

import dev.landfall.connector.Connector;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * Loads a plugin's classes. They see the JDK and the connector API, but none of Landfall's libraries, so a plugin can bring
 * its own version of any. The API always comes from Landfall, even if the plugin has a copy.
 */
final class PluginClassLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    private static final String API = Connector.class.getPackageName() + ".";

    PluginClassLoader(String name, URL[] jars) {
        super(name, jars, getPlatformClassLoader());
    }

    static boolean isApi(String className) {
        return className.startsWith(API);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        return isApi(name) ? Connector.class.getClassLoader().loadClass(name) : super.findClass(name);
    }
}
