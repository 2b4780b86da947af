package dev.landfall.streaming.app;

import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/**
 * Reports whether rows can flow, as the app's health. The health is down for as long as a problem lasts, and each new
 * problem is logged once.
 */
public final class AppHealth implements HealthIndicator {
    private static final Logger LOG = LoggerFactory.getLogger(AppHealth.class);

    private final AtomicReference<String> problem = new AtomicReference<>("");

    public void reportProblem(String why) {
        if (!why.equals(problem.getAndSet(why))) {
            LOG.warn("{} Trying again, without limit.", why);
        }
    }

    public void reportHealthy() {
        if (!"".equals(problem.getAndSet(""))) {
            LOG.info("Rows flow again.");
        }
    }

    @Override
    public Health health() {
        return ("".equals(problem.get()) ? Health.up() : Health.down()).build();
    }
}
