package dev.landfall.connector.row;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.packed.Days;
import dev.landfall.connector.packed.Packed;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DaysTest {
    @Test
    void everyDayOfTenThousandYearsHasTheCalendarsNumberAndNoOtherHasOne() {
        List<String> wrong = new ArrayList<>();
        for (int year = 0; year <= 9999; year++) {
            for (int month = 0; month <= 13; month++) {
                for (int day = 0; day <= 32; day++) {
                    boolean exists = year > 0
                            && month > 0
                            && month <= 12
                            && YearMonth.of(year, month).isValidDay(day);
                    long expected = exists ? LocalDate.of(year, month, day).toEpochDay() - Packed.EPOCH_DAY : Days.NONE;
                    if (Days.of(year, month, day) != expected && wrong.size() < 10) {
                        wrong.add(year + "-" + month + "-" + day);
                    }
                }
            }
        }
        assertThat(wrong).isEmpty();
    }
}
