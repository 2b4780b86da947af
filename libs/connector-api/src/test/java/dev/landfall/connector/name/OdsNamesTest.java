package dev.landfall.connector.name;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OdsNamesTest {
    private static final List<String> PARTS = List.of("a", "A", "_", "xmin", "东", "😀", "İ", "t".repeat(30));

    private static Map<String, String> randomNames(Random random) {
        Map<String, String> wanted = new LinkedHashMap<>();
        for (int i = 0; i < 20; i++) {
            String name = random.ints(1 + random.nextInt(5), 0, PARTS.size())
                    .mapToObj(PARTS::get)
                    .collect(joining());
            wanted.put(name, name.toLowerCase(Locale.ROOT));
        }
        return wanted;
    }

    @Test
    void anyNamesComeOutDistinctShortAndWellFormedAndStayAsOthersArrive() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            Map<String, String> first = OdsNames.assign(randomNames(random), Map.of(), OdsNames.RESERVED_COLUMNS);
            Map<String, String> second = OdsNames.assign(randomNames(random), first, OdsNames.RESERVED_COLUMNS);

            Map<String, String> all = new HashMap<>(second);
            all.putAll(first);
            assertThat(all).containsAllEntriesOf(second);
            assertThat(all.values())
                    .doesNotHaveDuplicates()
                    .doesNotContainAnyElementsOf(OdsNames.RESERVED_COLUMNS)
                    .allMatch(name -> name.getBytes(UTF_8).length <= 63
                            && UTF_8.newEncoder().canEncode(name));
        }
    }

    @Test
    void theNameThatIsAlreadyLowerCaseWinsAClash() {
        Map<String, String> wanted = new LinkedHashMap<>();
        wanted.put("ID", "id");
        wanted.put("id", "id");

        assertThat(OdsNames.assign(wanted, Map.of(), Set.of())).isEqualTo(Map.of("id", "id", "ID", "id_3843971d"));
    }
}
