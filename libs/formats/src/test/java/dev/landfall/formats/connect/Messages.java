package dev.landfall.formats.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import java.util.List;

/** Spells messages for tests, with apostrophes for JSON's quotes. */
final class Messages {
    static final String ID = "{'field':'id','type':'int32'}";

    private Messages() {}

    static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    static byte[] struct(String fields, String payload) {
        return json("{'schema':{'type':'struct','fields':[" + fields + "]},'payload':" + payload + "}");
    }

    static byte[] key(int id) {
        return struct(ID, "{'id':" + id + "}");
    }

    static RowMessage row(Message message) {
        assertThat(message).isInstanceOf(RowMessage.class);
        return (RowMessage) message;
    }

    static RowBatch rows(Message message) {
        RowBatchBuilder out = new RowBatchBuilder(row(message).schema());
        row(message).appendTo(out, 1);
        return out.build();
    }

    static List<String> change(Message message) {
        RowBatchBuilder out = new RowBatchBuilder(row(message).changeSchema());
        row(message).appendChangeTo(out, 1);
        RowBatch batch = out.build();
        assertThat(batch.rejects()).isEmpty();
        return batch.texts(0);
    }

    static String reason(Message message) {
        assertThat(message).isInstanceOf(Message.Unreadable.class);
        return ((Message.Unreadable) message).reason();
    }
}
