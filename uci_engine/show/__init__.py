"""Search trees and comparisons, as text and as pictures."""
