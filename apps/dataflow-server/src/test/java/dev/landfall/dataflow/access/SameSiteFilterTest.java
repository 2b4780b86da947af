package dev.landfall.dataflow.access;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SameSiteFilterTest {
    @ParameterizedTest
    @CsvSource({
        "127.0.0.1:9393,,,true",
        "localhost:8000,http://localhost:8000,same-origin,true",
        "127.0.0.1:9393,,none,true",
        "127.0.0.1:9393,http://example.com,,false",
        "127.0.0.1:9393,http://127.0.0.1:8000,,false",
        "127.0.0.1:9393,null,,false",
        "127.0.0.1:9393,,cross-site,false",
        "127.0.0.1:9393,,same-site,false",
        "example.com:9393,http://example.com:9393,same-origin,false",
        "localhost.example.com,,,false",
        ",,,false"
    })
    void onlyTheDashboardsOwnPagesAndProgramsGetThrough(String host, String origin, String site, boolean allowed) {
        assertThat(SameSiteFilter.allows(host, origin, site)).isEqualTo(allowed);
    }
}
