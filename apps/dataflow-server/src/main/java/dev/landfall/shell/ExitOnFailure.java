package dev.landfall.shell;

import org.springframework.boot.ExitCodeEvent;
import org.springframework.context.ApplicationListener;

/** The shell works out an exit code when a command in a file fails, but would then exit with 0 all the same. */
public final class ExitOnFailure implements ApplicationListener<ExitCodeEvent> {
    @Override
    public void onApplicationEvent(ExitCodeEvent failure) {
        System.exit(failure.getExitCode());
    }
}
