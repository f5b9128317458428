//! Output names that would promise another format than the one written.

use std::path::Path;

use anyhow::ensure;

/// Refuses an extension other than those `allowed`. A name without one, such as `/dev/stdout`, promises nothing.
pub fn check(path: &Path, allowed: [&str; 2]) -> anyhow::Result<()> {
    let fits = path.extension().is_none_or(|given| allowed.iter().any(|one| given.eq_ignore_ascii_case(one)));
    ensure!(fits, "{}: the name must end in .{} or .{}", path.display(), allowed[0], allowed[1]);
    Ok(())
}
