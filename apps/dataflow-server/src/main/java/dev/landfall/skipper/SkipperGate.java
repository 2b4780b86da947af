package dev.landfall.skipper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import javax.servlet.FilterChain;
import javax.servlet.ServletException;
import javax.servlet.http.HttpFilter;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** Asks every request for Skipper's password, and serves the two addresses that {@code landfall up} uses. */
final class SkipperGate extends HttpFilter {
    private final byte[] expected;
    private final List<LastingDeployer> deployers;

    SkipperGate(String password, List<LastingDeployer> deployers) {
        String credentials = Base64.getEncoder().encodeToString(("skipper:" + password).getBytes(UTF_8));
        this.expected = ("Basic " + credentials).getBytes(UTF_8);
        this.deployers = deployers;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (!MessageDigest.isEqual(
                expected, String.valueOf(request.getHeader("Authorization")).getBytes(UTF_8))) {
            response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
            return;
        }
        switch (request.getMethod() + " " + request.getRequestURI()) {
            case "POST /landfall/revive" -> deployers.forEach(LastingDeployer::revive);
            case "GET /landfall/states" -> {
                response.setContentType("text/plain;charset=UTF-8");
                PrintWriter out = response.getWriter();
                deployers.forEach(
                        deployer -> deployer.states().forEach((app, state) -> out.println(app + " " + state)));
            }
            default -> chain.doFilter(request, response);
        }
    }
}
