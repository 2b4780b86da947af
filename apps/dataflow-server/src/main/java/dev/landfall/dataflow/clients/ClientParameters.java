package dev.landfall.dataflow.clients;

import dev.landfall.dataflow.access.Refusal;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import javax.servlet.FilterChain;
import javax.servlet.ServletException;
import javax.servlet.http.HttpFilter;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletRequestWrapper;
import javax.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** Supplies the parameters that the dashboard and the shell leave out. */
@Component
class ClientParameters extends HttpFilter {
    private final ExecutionIds executions;
    private final HandlerExceptionResolver errors;

    ClientParameters(
            @Lazy ExecutionIds executions,
            @Lazy @Qualifier("handlerExceptionResolver") HandlerExceptionResolver errors) {
        this.executions = executions;
        this.errors = errors;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String path = request.getServletPath();
        Map<String, String[]> parameters = new LinkedHashMap<>(request.getParameterMap());
        if (path.startsWith("/tasks/") || path.startsWith("/jobs/")) {
            try {
                parameters.computeIfAbsent(
                        "schemaTarget", name -> new String[] {executions.schemaFor(request.getMethod(), path)});
            } catch (Refusal refusal) {
                errors.resolveException(request, response, null, refusal);
                return;
            }
        }
        if (path.startsWith("/apps/") && request.getMethod().equals("POST")) {
            parameters.putIfAbsent("bootVersion", new String[] {"3"});
        }
        if (path.equals("/apps")) {
            parameters.computeIfPresent("apps", (name, texts) -> new String[] {inOrder(texts[0])});
        }
        if (path.startsWith("/tasks/definitions/")) {
            // The dashboard would fill the launch form with the last launch's properties.
            parameters.remove("manifest");
        }
        chain.doFilter(new WithParameters(request, parameters), response);
    }

    /** The shell shuffles a registration file's lines, and the server needs each app's URI before its Boot version. */
    private static String inOrder(String registrations) {
        return registrations
                .lines()
                .sorted(Comparator.comparing(line -> line.replace('=', '\0').replace('.', '\1')))
                .collect(Collectors.joining("\n"));
    }

    private static final class WithParameters extends HttpServletRequestWrapper {
        private final Map<String, String[]> parameters;

        WithParameters(HttpServletRequest request, Map<String, String[]> parameters) {
            super(request);
            this.parameters = parameters;
        }

        @Override
        public Map<String, String[]> getParameterMap() {
            return parameters;
        }

        @Override
        public String @Nullable [] getParameterValues(String name) {
            return parameters.get(name);
        }

        @Override
        public @Nullable String getParameter(String name) {
            String[] values = parameters.get(name);
            return values == null ? null : values[0];
        }
    }
}
