package dev.landfall.contract.engine;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.target.Commit;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.connector.target.Committable;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.connector.target.SplitWriter;
import dev.landfall.connector.target.TableLoad;
import dev.landfall.connector.target.Target;
import dev.landfall.connector.target.TargetConnector;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.contract.engine.Crash.Step;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.AbstractList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records what one run asks of its target, and can make the run die at a step of its load. A dead run's connections are
 * cut and none of its later calls reach the target, so it cleans up no more than a killed process would.
 */
public final class TargetWatcher {
    private final TargetConnector connector;
    private final @Nullable Crash crash;
    private final Runnable cutLedger;
    private final AtomicInteger reached = new AtomicInteger();
    private final List<Target> targets = new CopyOnWriteArrayList<>();
    private final List<SplitWriter> leftOpen = new CopyOnWriteArrayList<>();
    private final List<LoadSpec> planned = new CopyOnWriteArrayList<>();
    private final List<Staged> writers = new CopyOnWriteArrayList<>();
    private final List<Committable> prepared = new CopyOnWriteArrayList<>();
    private final List<Committed> commits = new CopyOnWriteArrayList<>();
    private volatile boolean committing;
    private volatile boolean dead;

    /** A load for which a writer was opened. */
    public record Staged(LoadSpec spec, CommitId id) {}

    /** A commit that the target has made. */
    public record Committed(LoadSpec spec, Commit commit) {}

    /** Passes through the target's code. It is an error so that no {@code catch} of exceptions gets to clean up. */
    private static final class Killed extends Error {
        private static final long serialVersionUID = 1L;
    }

    TargetWatcher(TargetConnector connector, @Nullable Crash crash, Runnable cutLedger) {
        this.connector = connector;
        this.crash = crash;
        this.cutLedger = cutLedger;
    }

    TargetConnector connector() {
        return connector;
    }

    /** The loads that the engine has planned, whether or not it began them. */
    public List<LoadSpec> planned() {
        return planned;
    }

    /** One entry for each writer that was opened. */
    public List<Staged> writers() {
        return writers;
    }

    public List<Committable> prepared() {
        return prepared;
    }

    public List<Committed> commits() {
        return commits;
    }

    public boolean hasCrashed() {
        return dead;
    }

    /** Frees what the dead run's writers hold. A writer may delete its rows as it closes, so this comes after the checks. */
    void closeWriters() {
        for (SplitWriter writer : leftOpen) {
            try {
                writer.close();
            } catch (RuntimeException targetIsClosed) {
                // There is nothing left to free.
            }
        }
    }

    Target watch(Supplier<Target> open) {
        if (dead) {
            throw death();
        }
        Target target = open.get();
        targets.add(target);
        return (Target) proxy(target, null);
    }

    private Object proxy(Object real, @Nullable LoadSpec spec) {
        Class<?>[] interfaces = supertypes(real.getClass())
                .filter(type -> type.isInterface() && Modifier.isPublic(type.getModifiers()))
                .distinct()
                .toArray(Class<?>[]::new);
        return Proxy.newProxyInstance(real.getClass().getClassLoader(), interfaces, new Handler(real, spec));
    }

    private static Stream<Class<?>> supertypes(Class<?> type) {
        return Stream.concat(
                Stream.of(type),
                Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                        .flatMap(TargetWatcher::supertypes));
    }

    private void reach(Step step) {
        if (crash != null && crash.step() == step && reached.incrementAndGet() == crash.occurrence()) {
            dead = true;
            cutLedger.run();
            targets.forEach(Target::close);
            throw new Killed();
        }
    }

    private static LandfallException death() {
        return LandfallException.retryable("The test has killed this run.");
    }

    /** A view of a list that counts each read of its last element as a moment inside the commit. */
    private <T> List<T> watchedInCommit(List<T> list) {
        return new AbstractList<>() {
            @Override
            public T get(int index) {
                if (committing && index == list.size() - 1) {
                    reach(Step.INSIDE_COMMIT);
                }
                return list.get(index);
            }

            @Override
            public int size() {
                return list.size();
            }
        };
    }

    private LoadSpec watched(LoadSpec spec) {
        WritePlan plan = spec.plan();
        return new LoadSpec(
                spec.model(),
                spec.current(),
                spec.written(),
                spec.changes(),
                new WritePlan(
                        plan.write(),
                        plan.before(),
                        watchedInCommit(plan.after()),
                        plan.within(),
                        plan.superseded(),
                        plan.onDuplicate(),
                        plan.zone(),
                        plan.allowRowSecurity(),
                        plan.omitted(),
                        plan.origin()));
    }

    /** Stands between the engine and a target, one of its loads, or one of their writers. */
    private final class Handler implements InvocationHandler {
        private final Object real;
        private final @Nullable LoadSpec spec;

        Handler(Object real, @Nullable LoadSpec spec) {
            this.real = real;
            this.spec = spec;
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            if (dead && method.getName().equals("close")) {
                if (real instanceof SplitWriter writer) {
                    leftOpen.add(writer);
                }
                return null;
            } else if (dead && method.getDeclaringClass() != Object.class) {
                throw death();
            }
            try {
                return call(method, arguments);
            } catch (Killed | InvocationTargetException e) {
                throw dead || !(e instanceof InvocationTargetException failed) ? death() : failed.getTargetException();
            }
        }

        private @Nullable Object call(Method method, Object[] arguments) throws ReflectiveOperationException {
            String name = method.getName();
            if (real instanceof Target target && name.equals("newLoad")) {
                LoadSpec load = (LoadSpec) arguments[0];
                planned.add(load);
                return proxy(target.newLoad(watched(load)), load);
            } else if (spec != null && real instanceof TableLoad load && name.equals("commit")) {
                return commit(load, spec, (Commit) arguments[0]);
            }
            Object result = method.invoke(real, arguments);
            if (spec != null && result instanceof SplitWriter writer) {
                writers.add(new Staged(spec, (CommitId) arguments[0]));
                return proxy(writer, spec);
            } else if (real instanceof SplitWriter && name.equals("write")) {
                reach(Step.STAGING);
            } else if (result instanceof Committable committable) {
                prepared.add(committable);
                reach(Step.AFTER_PREPARE);
            }
            return result;
        }

        private CommitResult commit(TableLoad load, LoadSpec itsSpec, Commit commit) {
            reach(Step.AFTER_INTENT);
            CommitResult result;
            committing = true;
            try {
                result = load.commit(new Commit(
                        commit.id(),
                        watchedInCommit(commit.committables()),
                        commit.counts(),
                        commit.rejectSchema(),
                        commit.rejectLimit()));
            } finally {
                committing = false;
            }
            if (result.published()) {
                commits.add(new Committed(itsSpec, commit));
            }
            reach(Step.AFTER_COMMIT);
            return result;
        }
    }
}
