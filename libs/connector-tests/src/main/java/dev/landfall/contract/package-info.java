/** The contract suite. A connector's test extends {@link dev.landfall.contract.TargetContract}, {@link dev.landfall.contract.SourceContract} or {@link dev.landfall.contract.ChangeSourceContract}. */
@NullMarked
package dev.landfall.contract;

import org.jspecify.annotations.NullMarked;
