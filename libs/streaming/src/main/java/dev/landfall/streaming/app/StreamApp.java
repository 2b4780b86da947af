package dev.landfall.streaming.app;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.util.StopSignal;
import dev.landfall.engine.app.AppArguments;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;

/**
 * Starts and ends a stream app's process, for {@code SourceApp} and {@code SinkApp}. The app runs until SIGTERM, after
 * which it exits with 0, or until something calls {@link #fail}.
 */
public final class StreamApp {
    private static final AtomicInteger EXIT_CODE = new AtomicInteger();

    private StreamApp() {}

    /**
     * Starts an app. Its options are checked before Spring starts.
     *
     * @param role {@code source} or {@code sink}, which picks the default settings
     * @param beans registers what the configuration needs
     * @param atExit runs last, once Spring's context has closed or has failed to start
     */
    public static void run(
            String name,
            String role,
            Class<?> configuration,
            String[] arguments,
            List<Option<?>> declared,
            Function<Options, Consumer<GenericApplicationContext>> beans,
            Runnable atExit) {
        // A sink commits its last batch while the context closes.
        StopSignal.declareOwnHook();

        try {
            AppArguments given = AppArguments.of(arguments);
            Consumer<GenericApplicationContext> registering = beans.apply(given.options(declared));
            SpringApplication application = new SpringApplication(configuration);
            application.setDefaultProperties(defaults(name, role));
            application.addInitializers(context -> registering.accept((GenericApplicationContext) context));
            application.run(given.platformArguments().toArray(String[]::new));
            // These run once the context has closed. Left to itself, the JVM would exit with the signal's code.
            SpringApplication.getShutdownHandlers().add(() -> {
                try {
                    atExit.run();
                } finally {
                    Runtime.getRuntime().halt(EXIT_CODE.get());
                }
            });
        } catch (RuntimeException e) {
            LandfallException failure = LandfallException.from(e);
            System.err.println(failure.getMessage());
            atExit.run();
            System.exit(failure.kind().exitCode());
        }
    }

    private static Properties defaults(String name, String role) {
        Properties defaults = new Properties();
        defaults.setProperty("spring.application.name", name);
        try {
            for (String file : List.of("app", role)) {
                PropertiesLoaderUtils.fillProperties(
                        defaults, new ClassPathResource(file + ".properties", StreamApp.class));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return defaults;
    }

    /** Ends the process from any thread, and returns at once. */
    public static void fail(LandfallException failure) {
        if (EXIT_CODE.compareAndSet(0, failure.kind().exitCode())) {
            LoggerFactory.getLogger(StreamApp.class)
                    .error("{}{}", failure.getMessage(), failure.getCause() == null ? "" : "\n" + failure.trace());
            new Thread(() -> System.exit(EXIT_CODE.get()), "exit").start();
        }
    }
}
