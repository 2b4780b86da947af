package dev.landfall.api.reply;

import dev.landfall.api.option.ApiOptions;
import dev.landfall.connector.error.LandfallException;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Tells an error that comes with the status 200 from a good reply. */
final class ErrorDetector {
    private static final Pattern ERROR = Pattern.compile("errors?|errorresponse|err(or)?(code|no)|exception|fault");
    private static final Pattern SUCCESS = Pattern.compile("(is)?success|ok");
    private static final Pattern STATUS = Pattern.compile("status|stat|result");
    private static final Pattern CODE = Pattern.compile("(status|result|ret|return|response|resp)?code|status|ret");
    private static final Pattern MESSAGE = Pattern.compile("(err|ret)?msg|message");
    private static final Pattern GOOD = Pattern.compile("(?iu)|0+|20\\d|20+|false|none|ok|succe\\w*[.!]?|.{0,4}成功.?");

    private static final Pattern TROUBLE =
            Pattern.compile("(?i)[45]\\d\\d|-\\d+|.*(limit|denied|invalid|unauthori|forbidden|error).*");

    private ErrorDetector() {}

    /** What the user says that every good reply has. */
    record Success(ValuePath place, String value) {
        static Success parse(String typed) {
            int equals = typed.lastIndexOf('=');
            if (equals < 1) {
                throw LandfallException.usage(ApiOptions.SUCCESS + " takes a path and a value, such as $.code=0.");
            }
            return new Success(
                    ValuePath.parse(
                            ApiOptions.SUCCESS, typed.substring(0, equals).strip()),
                    typed.substring(equals + 1).strip());
        }

        boolean isIn(JsonNode outline) {
            return place.in(outline).asString("").equals(value);
        }
    }

    /**
     * Whether a reply's outermost fields have one of the usual signs.
     *
     * @param list the field that the user has named as holding the records, which is no sign even if it is "errors"
     * @param empty whether the reply has no records; with some, an unknown code is rather the API's own for success
     */
    static boolean isError(JsonNode top, String list, boolean empty) {
        boolean reassured = top.properties().stream().anyMatch(field -> {
            String name = Envelope.plain(field.getKey());
            String text = field.getValue().asString("");
            return SUCCESS.matcher(name).matches()
                    ? text.equals("true")
                    : MESSAGE.matcher(name).matches() && text.matches("(?iu)ok|succe.*|.{0,4}成功.?");
        });
        for (Map.Entry<String, JsonNode> field : top.properties()) {
            String name = Envelope.plain(field.getKey());
            JsonNode value = field.getValue();
            String text = value.asString("");
            boolean bad =
                    value.isContainer() ? !value.isEmpty() : !GOOD.matcher(text).matches();
            if (!field.getKey().equals(list)
                    && ((ERROR.matcher(name).matches() && bad)
                            || (SUCCESS.matcher(name).matches() && text.matches("(?i)false|0"))
                            || (STATUS.matcher(name).matches() && text.matches("(?i)error|fail(ed|ure)?|false"))
                            || (empty && !reassured && CODE.matcher(name).matches() && bad && isCode(name, value)))) {
                return true;
            }
        }
        return false;
    }

    /** A status in words is as often the list's own, such as "complete". */
    private static boolean isCode(String name, JsonNode value) {
        return value.isValueNode()
                && (!name.equals("status") || TROUBLE.matcher(value.asString()).matches());
    }
}
