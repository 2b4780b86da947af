package dev.landfall.cli.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.support.Outcome;
import dev.landfall.cli.support.Pair;
import dev.landfall.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Geometry and geography, from PostgreSQL into PostgreSQL. */
class PostgisTest {
    private static final String EWKB =
            "id, st_asewkb(shape::geometry), st_asewkb(place::geometry), st_asewkb(anything::geometry)";

    private final Pair pair = Pair.fromPostgres("""
            create extension postgis;
            create table t (id int primary key, shape geometry(polygon, 3857), place geography(point, 4269), anything geometry);
            insert into t values
              (1, 'SRID=3857;POLYGON((0 0, 0 1.0000000000000002, 1 1, 0 0))', 'SRID=4269;POINT(-71.06 42.36)', 'SRID=27700;POINT(1 2 3 4)'),
              (2, 'SRID=3857;POLYGON EMPTY', null, 'LINESTRING(0 0, 1 1)')""");
    private final TestDatabase target = pair.target();

    @Test
    void withoutTheExtensionTheyLandAsEwkbWithTheirSrids() {
        assertThat(pair.sync().exits(0).table().get("source").asString()).isEqualTo("s.t");

        assertThat(target.rows("select id, shape, place, anything from ods.s_t order by 1"))
                .isEqualTo(expected());
        verify().exits(0);
    }

    @Test
    void withTheExtensionTheyCastBack() {
        target.execute("create extension postgis");

        pair.sync().exits(0);

        assertThat(target.rows("select " + EWKB + " from ods.s_t order by 1")).isEqualTo(expected());
    }

    @ParameterizedTest
    @ValueSource(strings = {"replace", "upsert"})
    void aTableOfTheUsersKeepsItsTypesAndIsVerified(String mode) {
        target.execute(
                "create extension postgis",
                "create table mine (id int primary key, shape geometry(polygon, 3857), place geography(point, 4269), anything geometry)");
        pair.sync("--target-table", "public.mine", "--mode", mode).exits(0);
        pair.source().execute("update t set anything = st_setsrid(anything, 4326) where id = 1");
        verify().exits(5);

        pair.sync("--target-table", "public.mine", "--mode", mode).exits(0);

        assertThat(target.rows("select " + EWKB + " from mine order by 1")).isEqualTo(expected());
        verify().exits(0);
    }

    @Test
    void aShapeOfAnotherSridIsAReject() {
        target.execute(
                "create extension postgis; create table mine (id int, shape geometry, place geography, anything geometry(geometry, 4326))");
        pair.source().execute("update t set anything = st_setsrid(anything, 4326) where id = 2");

        assertThat(pair.sync("--target-table", "public.mine", "--mode", "append", "--max-rejects", "1")
                        .exits(0)
                        .counts())
                .containsExactly(2L, 1L, 1L);
        assertThat(pair.rejects().toString()).contains("SRID");
    }

    private Object expected() {
        return pair.source().rows("select " + EWKB + " from t order by 1");
    }

    private Outcome verify() {
        return Outcome.of(pair.arguments("verify"));
    }
}
