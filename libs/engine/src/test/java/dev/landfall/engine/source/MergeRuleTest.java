package dev.landfall.engine.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.connector.schema.TablePath;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MergeRuleTest {
    @ParameterizedTest
    @CsvSource({
        "orders_*, '', orders_07, orders",
        "orders??, sales, ORDERS07, sales.orders",
        "*_orders, '', eu_orders, orders",
        "log_*_raw, '', log_2020_raw, log_raw",
        "all=orders_??, public, orders_07, public.all",
        "tenant_*.orders, tenant_4, orders, tenant.orders",
        "orders=tenant_*.orders, tenant_4, orders, orders",
        "shop.orders_*, '', orders_1, orders",
        "orders_??, '', orders_007, ",
        "sales.orders_*, public, orders_1, "
    })
    void aMergedTableIsNamedByItsPattern(String rule, String schema, String table, String merged) {
        assertThat(MergeRule.parse(rule)
                        .apply("shop", new TablePath(schema, table))
                        .map(TablePath::toString))
                .isEqualTo(Optional.ofNullable(merged));
    }

    @ParameterizedTest
    @ValueSource(strings = {"*", "_??", "=a*", "a="})
    void aRuleThatLeavesNoNameIsRefused(String rule) {
        assertThatThrownBy(() -> MergeRule.parse(rule)).hasMessageContaining("no name");
    }
}
