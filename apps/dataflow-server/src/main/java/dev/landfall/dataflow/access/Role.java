package dev.landfall.dataflow.access;

import java.util.Locale;

/** The three users. Each has Data Flow's own roles, by which the dashboard shows or hides its buttons. */
enum Role {
    VIEWER("VIEW"),
    OPERATOR("VIEW", "CREATE", "MODIFY", "DEPLOY", "DESTROY", "SCHEDULE"),
    ADMIN("VIEW", "CREATE", "MODIFY", "DEPLOY", "DESTROY", "SCHEDULE", "MANAGE");

    private final String dataFlowRoles;

    Role(String... dataFlowRoles) {
        this.dataFlowRoles = String.join(",", dataFlowRoles);
    }

    String username() {
        return name().toLowerCase(Locale.ROOT);
    }

    String[] dataFlowRoles() {
        return dataFlowRoles.split(",", -1);
    }
}
