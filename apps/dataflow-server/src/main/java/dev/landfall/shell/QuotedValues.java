package dev.landfall.shell;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.cglib.proxy.Callback;
import org.springframework.cglib.proxy.Enhancer;
import org.springframework.cglib.proxy.MethodInterceptor;
import org.springframework.cglib.proxy.NoOp;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/**
 * Keeps the shell from changing what stands in quotes. Before it looks at a line's quotes, it cuts out anything like a
 * block comment, turns tabs into spaces, and joins spaces. Named in {@code context.initializer.classes}.
 */
public final class QuotedValues implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    private static final String SHELL = "org.springframework.cloud.dataflow.shell.DataflowJLineShellComponent";
    private static final Pattern QUOTED =
            Pattern.compile("(?<=\\s)(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+')");

    /** The first two keep a backslash from being read together with an escape that is put after it. */
    private static final Pattern ENDANGERED = Pattern.compile("\\\\\\\\|\\\\(?=[*\t ])|\t| (?= )|(?<=/)\\*|\\*(?=/)");

    /** The shell drops a schedule's arguments unless they have an equals sign somewhere. */
    private static final Pattern ONLY_FLAGS =
            Pattern.compile("\\s--arguments\\s+(?:[\"'][\\w\\s.-]*\\w(?=\\s*[\"'](?:\\s|$))|\\w[\\w.-]*(?=\\s|$))");

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        context.addBeanFactoryPostProcessor(beans ->
                ((AbstractBeanDefinition) beans.getBeanDefinition("shell")).setInstanceSupplier(() -> shell(beans)));
    }

    /** The subclass is generated, because the shell's classes are only inside its executable jar. */
    private static Object shell(ConfigurableListableBeanFactory beans) {
        Class<?> type = ClassUtils.resolveClassName(SHELL, beans.getBeanClassLoader());
        Enhancer subclass = new Enhancer();
        subclass.setSuperclass(type);
        // The shell's loggers are named after its class, and logging.xml has this name.
        subclass.setNamingPolicy((prefix, source, key, taken) -> taken.evaluate(prefix + "Subclass")
                ? prefix + "Subclass" + Integer.toHexString(key.hashCode())
                : prefix + "Subclass");
        MethodInterceptor protecting = (shell, method, arguments, original) ->
                original.invokeSuper(shell, new Object[] {protect((String) arguments[0])});
        subclass.setCallbacks(new Callback[] {NoOp.INSTANCE, protecting});
        subclass.setCallbackFilter(method -> method.getName().equals("executeCommand") ? 1 : 0);
        Class<?>[] needs = type.getConstructors()[0].getParameterTypes();
        return subclass.create(needs, new Object[] {beans.getBean(needs[0]), beans.getBean(needs[1])});
    }

    /** The same command, with the shell's own escapes in the place of what it would change. */
    static String protect(String line) {
        String command =
                line.contains("--definitionName") ? ONLY_FLAGS.matcher(line).replaceFirst("$0=true") : line;
        return QUOTED.matcher(command)
                .replaceAll(quoted -> Matcher.quoteReplacement(
                        ENDANGERED.matcher(quoted.group()).replaceAll(QuotedValues::escape)));
    }

    private static String escape(MatchResult found) {
        char character = found.group().charAt(0);
        return Matcher.quoteReplacement(character == '\\' ? "\\\\" : "\\u%04x".formatted((int) character));
    }
}
