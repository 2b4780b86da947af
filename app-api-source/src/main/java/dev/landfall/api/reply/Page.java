package dev.landfall.api.reply;

import dev.landfall.api.http.Reply;
import dev.landfall.formats.record.Input;
import java.util.Set;

/**
 * A good reply, and what paging needs to know of it.
 *
 * @param digest of its records alone
 * @param keys hashes of its records' keys, or of the whole records if the job has none, in the order of the page
 */
public record Page(Reply reply, Input input, PaginationFields signs, long records, long digest, Set<Long> keys) {}
