"""Keyword research: question trees and keyword lists."""
