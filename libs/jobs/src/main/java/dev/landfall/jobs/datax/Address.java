package dev.landfall.jobs.datax;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.jobs.variable.Variables;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A {@code jdbcUrl}, without what Landfall settles itself.
 *
 * @param url as a template
 * @param schema where PostgreSQL is to look for tables; empty if the URL does not say
 */
record Address(String url, String database, String schema) {
    private static final Pattern BUILT_IN =
            Pattern.compile("(?s)(jdbc:(?:mysql|mariadb|postgresql)://[^/?]*(?:/([^?]*))?)(?:\\?(.*))?");
    private static final Pattern SETTLED = Pattern.compile(
            "(?i)user|password|useUnicode|character(Encoding|SetResults)|charSet|serverTimezone|connection(TimeZone|Collation)"
                    + "|zeroDateTimeBehavior|tinyInt1isBit|yearIsDateType|autoReconnect\\w*|failOverReadOnly|maxReconnects|useCursorFetch|default(Row)?FetchSize"
                    + "|rewriteBatched\\w+|ApplicationName|allowMultiQueries|socketTimeout|tcpKeepAlive|useServerPrepStmts|cachePrepStmts|prepStmt\\w+|prepareThreshold"
                    + "|stringtype|useCompression|useAffectedRows|useOldAliasMetadataBehavior|useLegacyDatetimeCode|useJDBCCompliantTimezoneShift|useTimezone"
                    + "|netTimeoutForStreamingResults|nullCatalogMeansCurrent|transformedBitIsBoolean|allowLoadLocalInfile|verifyServerCertificate");
    private static final Pattern PASSED_ON = Pattern.compile(
            "(?i)ssl(mode|rootcert|cert|key)|\\w*KeyStore(Url|Type)?|server(Ssl|Rsa)\\w+|allowPublicKeyRetrieval|(connect|login)Timeout|channelBinding");

    static Address of(Node node) {
        String typed = node.template().strip();
        // What a variable's URL has must be seen too, unless it is not set and only stands in.
        Matcher parts = BUILT_IN.matcher(
                typed.startsWith("${") && node.text().startsWith("jdbc:") ? Variables.escaped(node.text()) : typed);
        if (!parts.matches()) {
            if (!typed.startsWith("${") && (!typed.startsWith("jdbc:") || typed.matches("(?s)jdbc:mysql:\\w+:.*"))) {
                throw node.wrong("must be a URL such as jdbc:mysql://host:3306/database");
            }
            return new Address(typed, "", "");
        }
        if (parts.group(1).matches("(?s)[^/]*//[^/@]*,[^/@]*/.*")) {
            throw node.unsupported("a URL with several hosts", "Name one");
        }
        String query = requireNonNullElse(parts.group(3), "");
        boolean hasMode = query.matches("(?is)(.*&)?sslmode=.*");
        List<String> kept = new ArrayList<>();
        String schema = "";
        for (String pair : query.replace("&amp;", "&").split("&", -1)) {
            String name = pair.replaceFirst("(?s)=.*", "");
            if (name.equals("currentSchema") && !pair.contains(",")) {
                schema = SqlText.spelt(pair.substring(pair.indexOf('=') + 1), Product.POSTGRESQL);
            } else if (name.matches("(?i)(use|require)?ssl")) {
                if (!hasMode && !pair.matches("(?i).*=false")) {
                    kept.add(
                            typed.startsWith("jdbc:postgresql")
                                    ? "sslmode=verify-full"
                                    : typed.startsWith("jdbc:mariadb")
                                            ? "sslMode=verify-full"
                                            : query.contains("verifyServerCertificate=true")
                                                    ? "sslMode=VERIFY_CA"
                                                    : "sslMode=REQUIRED");
                    hasMode = true;
                }
            } else if (PASSED_ON.matcher(name).matches()) {
                kept.add(pair);
            } else if (!name.isEmpty() && !SETTLED.matcher(name).matches()) {
                // What follows a password's & may be the rest of it.
                throw node.unsupported(
                        query.matches("(?is).*password=.*") ? "one of its parameters" : "the parameter " + name,
                        "Leave it out");
            }
        }
        return new Address(
                parts.group(1) + (kept.isEmpty() ? "" : "?" + String.join("&", kept)),
                requireNonNullElse(parts.group(2), ""),
                schema);
    }

    boolean isBuiltIn() {
        return BUILT_IN.matcher(url).matches();
    }
}
