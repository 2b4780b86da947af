package dev.landfall.streaming.app;

import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Whether rows can flow. Each new trouble is logged once, and the app's health is down while it lasts. */
public final class AppHealth implements HealthIndicator {
    private static final Logger LOG = LoggerFactory.getLogger(AppHealth.class);

    private final AtomicReference<String> trouble = new AtomicReference<>("");

    public void troubled(String why) {
        if (!why.equals(trouble.getAndSet(why))) {
            LOG.warn("{} Trying again, without limit.", why);
        }
    }

    public void well() {
        if (!"".equals(trouble.getAndSet(""))) {
            LOG.info("Rows flow again.");
        }
    }

    @Override
    public Health health() {
        return ("".equals(trouble.get()) ? Health.up() : Health.down()).build();
    }
}
