# /// script
# dependencies = []
# ///
import tempfile
import time

with tempfile.NamedTemporaryFile(prefix=time.strftime("uv_script_%Y%m%d_%H%M%S_"), suffix=".py", delete=False) as file:
    print(file.name)
