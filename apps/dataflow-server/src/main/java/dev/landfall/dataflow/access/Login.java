package dev.landfall.dataflow.access;

import java.io.IOException;
import java.util.stream.Stream;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.web.client.RestTemplateCustomizer;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.cloud.common.security.support.SecurityStateBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.logout.HttpStatusReturningLogoutSuccessHandler;

/**
 * HTTP Basic for programs, a form and a session for browsers, and the server's own login to Skipper. A browser is never
 * asked for Basic, because it would then send the password until it is closed, even after Log out.
 */
@Configuration(proxyBeanMethods = false)
@EnableWebSecurity
class Login {
    /** The dashboard needs inline and evaluated scripts, but nothing from another host. */
    private static final String CONTENT_POLICY =
            "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'";

    /** The shell reads the first message, and the dashboard the second. */
    private static final String FORBIDDEN = """
            {"logref":"Forbidden","message":"%1$s","_embedded":{"errors":[{"message":"%1$s"}]}}""".formatted(
                    "This user may not do that. A viewer reads, an operator also defines and runs,"
                            + " and only the admin registers apps.");

    @Bean
    SecurityFilterChain rules(HttpSecurity http, SecurityStateBean state) throws Exception {
        state.setAuthenticationEnabled(true);
        return http.authorizeRequests(requests -> requests.mvcMatchers("/management/**")
                        .hasRole("MANAGE")
                        // The shell asks here whether it must log in.
                        .antMatchers(HttpMethod.GET, "/security/info", LoginPage.PATH)
                        .permitAll()
                        .antMatchers(HttpMethod.GET, "/**")
                        .hasRole("VIEW")
                        .antMatchers(HttpMethod.HEAD, "/**")
                        .hasRole("VIEW")
                        .antMatchers("/tools/**")
                        .hasRole("VIEW")
                        .antMatchers("/tasks/**", "/jobs/**", "/streams/**")
                        .hasRole("DEPLOY")
                        .anyRequest()
                        .hasRole("MANAGE"))
                .httpBasic(basic -> basic.authenticationEntryPoint(Login::askForLogin))
                .formLogin(form -> form.loginPage(LoginPage.PATH).successHandler((request, response, user) -> {
                    // Only this login starts a session, so that a program's requests leave none behind.
                    request.getSession();
                    response.sendRedirect(LoginPage.DASHBOARD);
                }))
                .logout(logout -> logout.logoutSuccessHandler(new HttpStatusReturningLogoutSuccessHandler()))
                .requestCache(cache -> cache.disable())
                .exceptionHandling(errors -> errors.authenticationEntryPoint(Login::askForLogin))
                .exceptionHandling(errors -> errors.accessDeniedHandler((request, response, denied) -> {
                    response.setStatus(HttpServletResponse.SC_FORBIDDEN);
                    response.setContentType(MediaType.APPLICATION_JSON_VALUE);
                    response.getWriter().write(FORBIDDEN);
                }))
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.NEVER))
                .headers(headers -> headers.contentSecurityPolicy(CONTENT_POLICY))
                // Neither the dashboard nor the shell sends a token. SameSiteFilter does this job.
                .csrf(csrf -> csrf.disable())
                .build();
    }

    private static void askForLogin(
            HttpServletRequest request, HttpServletResponse response, AuthenticationException why) throws IOException {
        if ("navigate".equals(request.getHeader("Sec-Fetch-Mode"))
                && !request.getServletPath().equals(LoginPage.PATH)) {
            response.sendRedirect(LoginPage.PATH);
            return;
        }
        // Only browsers send this header.
        if (request.getHeader("Sec-Fetch-Site") == null) {
            response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Basic realm=\"Landfall\"");
        }
        response.sendError(HttpServletResponse.SC_UNAUTHORIZED);
    }

    /** The passwords are random and long, so a slow hash would add nothing. */
    @Bean
    UserDetailsService users(Environment settings) {
        return new InMemoryUserDetailsManager(Stream.of(Role.values())
                .map(role -> User.withUsername(role.username())
                        .password("{noop}" + settings.getRequiredProperty("landfall.passwords." + role.username()))
                        .roles(role.dataFlowRoles())
                        .build())
                .toList());
    }

    @Bean
    FilterRegistrationBean<SameSiteFilter> sameSiteFilter() {
        var registration = new FilterRegistrationBean<>(new SameSiteFilter());
        registration.setOrder(Ordered.HIGHEST_PRECEDENCE);
        return registration;
    }

    @Bean
    RestTemplateCustomizer skipperLogin(
            @Value("${spring.cloud.skipper.client.server-uri}") String skipper,
            @Value("${landfall.passwords.skipper}") String password) {
        return client -> client.getClientHttpRequestInitializers().add(request -> {
            if (request.getURI().toString().startsWith(skipper)) {
                request.getHeaders().setBasicAuth("skipper", password);
            }
        });
    }
}
