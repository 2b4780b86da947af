package dev.landfall.connector.plugin;

import dev.landfall.connector.error.LandfallException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs an object's methods with its own side's class loader as the thread's context class loader, which is where many
 * libraries look for their classes and settings. Whatever else crosses as an interface of the API gets a proxy too: the
 * {@code Target} that a plugin returns, and the {@code Collector} that it is given.
 *
 * @param linkageFailure makes the message for a class or method that turns out to be missing
 */
record ContextProxy(Object object, ClassLoader loader, Function<Throwable, LandfallException> linkageFailure)
        implements InvocationHandler {
    private static final ClassValue<List<Class<?>>> API_INTERFACES = new ClassValue<>() {
        @Override
        protected List<Class<?>> computeValue(Class<?> type) {
            return supertypes(type).filter(ContextProxy::canProxy).distinct().toList();
        }
    };

    private static Stream<Class<?>> supertypes(Class<?> type) {
        return Stream.concat(
                Stream.of(type),
                Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                        .flatMap(ContextProxy::supertypes));
    }

    private static boolean canProxy(Class<?> type) {
        return type.isInterface()
                && !type.isSealed()
                && Modifier.isPublic(type.getModifiers())
                && PluginClassLoader.isApi(type.getName());
    }

    /** A proxy with all the interfaces of the API that the object has. */
    Object proxy() {
        return Proxy.newProxyInstance(
                ContextProxy.class.getClassLoader(),
                API_INTERFACES.get(object.getClass()).toArray(Class<?>[]::new),
                this);
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] arguments)
            throws Throwable {
        Thread thread = Thread.currentThread();
        ClassLoader caller = thread.getContextClassLoader();
        Class<?>[] types = method.getParameterTypes();
        for (int i = 0; arguments != null && i < arguments.length; i++) {
            arguments[i] = pass(arguments[i], types[i], caller, loader);
        }
        thread.setContextClassLoader(loader);
        try {
            return pass(method.invoke(object, arguments), method.getReturnType(), loader, caller);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof LinkageError missing ? linkageFailure.apply(missing) : e.getTargetException();
        } finally {
            thread.setContextClassLoader(caller);
        }
    }

    /** A value as the other side gets it. A proxy that goes back to its own side becomes the object again. */
    private @Nullable Object pass(@Nullable Object value, Class<?> declared, ClassLoader from, ClassLoader to) {
        if (value == null) {
            return null;
        } else if (Proxy.isProxyClass(value.getClass())
                && Proxy.getInvocationHandler(value) instanceof ContextProxy other) {
            return other.loader.equals(to) ? other.object : value;
        } else if (value instanceof Optional<?> optional) {
            return optional.map(content -> content.getClass().getClassLoader() instanceof PluginClassLoader
                            && !API_INTERFACES.get(content.getClass()).isEmpty()
                    ? new ContextProxy(content, from, linkageFailure).proxy()
                    : content);
        }
        return canProxy(declared) ? new ContextProxy(value, from, linkageFailure).proxy() : value;
    }
}
