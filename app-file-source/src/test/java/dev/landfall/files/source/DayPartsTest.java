package dev.landfall.files.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A D stands for the date, and a file that is to be passed over starts with an exclamation mark. */
class DayPartsTest {

    private static List<String> names(String day) {
        return Stream.of(day.split("\\|"))
                .map(name -> name.replace("D", "20261228"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s_D_%d.csv",
                "s_D_%02d.csv",
                "s_D_%03d.csv",
                "s_D_%04d.csv",
                "s_D_%05d.csv",
                "s_D_%06d.csv",
                "s_D%02d.csv",
                "s_%03d_D.csv",
                "s-2026-12-28-%02d.csv.gz",
                "s_D.part%d.csv",
                "s_D.%d.csv",
                "s_D_p%d.csv",
                "s_D_%dof70.csv",
                "s_D_%02d_of_70.csv",
                "s_D (%d of 70).csv",
                "s_28.12.2026_%02d.csv",
                "s_D_120000_%03d.csv",
                "s_DT1200Z-%d.csv",
                "s-D-%012d.csv",
                "s-D-%05d-of-00070.csv",
                "dt=D/%06d_0.csv",
                "dt=D/part-%05d-3f2a9c1e-20ab-4c1d-9e55-0a1b2c3d4e5f-c000.csv"
            })
    void numberedFilesAreParts(String pattern) {
        for (int count : pattern.contains("70") ? List.of(70) : List.of(1, 2, 3, 70)) {
            List<String> day = IntStream.rangeClosed(1, count)
                    .mapToObj(part -> names(pattern).get(0).formatted(part))
                    .toList();

            assertThat(DayParts.of(day, Map.of())).isEqualTo(new DayParts(day, null));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "!s_D_0600.csv|s_D_1800.csv",
                "!s_D_06.csv|s_D_18.csv",
                "!s_D_0000.csv|!s_D_0015.csv|s_D_0030.csv",
                "!s_D060000.csv|s_D063000.csv",
                "!s_D_run1_1.csv|!s_D_run1_2.csv|s_D_run2_1.csv|s_D_run2_2.csv",
                "D/part-00000-3f2a-c000.csv|D/part-00001-9b1c-c000.csv|D/part-00001-9b1c-c001.csv",
                "!s_DT01.csv|s_DT02.csv",
                "!s_D_01-00-00.csv|s_D_02-00-00.csv",
                "!s_D_1798416000.csv|s_D_1798419600.csv",
                "!s_D.csv|!s_D_v2.csv|s_D_v10.csv",
                "!s_D.csv|s_D (1).csv",
                "!s_D_1.csv|s_D_1.csv.gz|s_D_2.csv",
                "!s_D_0600_1.csv|!s_D_0600_2.csv|s_D_1800_1.csv|s_D_1800_2.csv",
                "s_D_100001_001.csv|s_D_100005_002.csv",
                "s_D_0.csv|s_D_1.csv",
                "s_D_aa.csv|s_D_ab.csv",
                "s_D_0_0_0.csv|s_D_0_1_0.csv|s_D_1_0_0.csv",
                "D/region=eu/part-00000.csv|D/region=us/part-00003.csv",
                "s_D_4711.csv"
            })
    void timesVersionsAndCopiesGiveWayToTheLast(String day) {
        assertThat(DayParts.of(names(day.replace("!", "")), Map.of()))
                .isEqualTo(new DayParts(
                        names(day).stream()
                                .filter(name -> !name.startsWith("!"))
                                .toList(),
                        null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s_D.csv|s_D_2.csv",
                "s_D_draft.csv|s_D_final.csv",
                "s_D_1001.csv|s_D_1002.csv",
                "s_D_4711_1.csv|s_D_4711_2.csv|s_D_4712_1.csv",
                "D/part-00000-3f2a-c000.csv|D/part-00000-9b1c-c000.csv",
                "s_D_0600_1.csv|s_D_0600_2.csv|s_D_1800_1.csv"
            })
    void otherNamesNeedAChoice(String day) {
        assertThatThrownBy(() -> DayParts.of(names(day), Map.of())).hasMessageContaining("--same-day");
    }

    @Test
    void numbersThatCameAnHourApartMayBeHours() {
        List<String> day = names("s_D_01.csv|s_D_02.csv");
        Map<String, Instant> times = Map.of(day.get(0), Instant.EPOCH, day.get(1), Instant.EPOCH.plusSeconds(3600));

        assertThatThrownBy(() -> DayParts.of(day, times)).hasMessageContaining("--same-day");
    }

    @ParameterizedTest
    @CsvSource({
        "s_D_001.csv|s_D_003.csv, 2",
        "s_D_002.csv|s_D_003.csv, 1",
        "s_D_1of3.csv|s_D_2of3.csv, 3",
        "s_D_2of2.csv, 1"
    })
    void aGapIsAMissingPart(String day, int part) {
        assertThat(DayParts.of(names(day), Map.of()).missing()).startsWith("Part " + part + " is missing");
    }
}
