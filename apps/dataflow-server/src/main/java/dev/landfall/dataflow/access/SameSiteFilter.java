package dev.landfall.dataflow.access;

import java.io.IOException;
import java.util.regex.Pattern;
import javax.servlet.FilterChain;
import javax.servlet.ServletException;
import javax.servlet.http.HttpFilter;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/** Refuses what another site's page asks for, because the browser would add the user's login to it. */
final class SameSiteFilter extends HttpFilter {
    /** Any port, for tunnels. Another name is a site whose DNS record points here. */
    private static final Pattern LOOPBACK = Pattern.compile("(?i)(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d+)?");

    static boolean allows(@Nullable String host, @Nullable String origin, @Nullable String fetchSite) {
        return host != null
                && LOOPBACK.matcher(host).matches()
                && (origin == null || origin.equalsIgnoreCase("http://" + host))
                && (fetchSite == null || fetchSite.equals("same-origin") || fetchSite.equals("none"));
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (allows(request.getHeader("Host"), request.getHeader("Origin"), request.getHeader("Sec-Fetch-Site"))) {
            chain.doFilter(request, response);
            return;
        }
        response.setStatus(HttpServletResponse.SC_FORBIDDEN);
        response.setContentType("text/plain");
        response.getWriter()
                .println("Requests from other sites are refused. Type the address that landfall up printed.");
    }
}
