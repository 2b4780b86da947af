package dev.landfall.testkit;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A server's certificate, and the authority whose clients' certificates it takes. */
public record ServerTls(Certificates server, Path authority) {
    /** By the names that they have where the server runs. */
    Map<String, Path> files() {
        return Map.of("server.pem", server.certificate(), "server.key", server.key(), "authority.pem", authority);
    }

    List<String> serverArgs(Product product, String folder) {
        String arguments = product.isPostgres()
                ? "--ssl=on --ssl_cert_file=@/server.pem --ssl_key_file=@/server.key --ssl_ca_file=@/authority.pem"
                : "--ssl-cert=@/server.pem --ssl-key=@/server.key --ssl-ca=@/authority.pem";
        return Stream.of(arguments.split(" ", -1))
                .map(argument -> argument.replace("@", folder))
                .toList();
    }
}
